import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { useCli } from '../rig/cli'
import { play, print, startHeadless } from '../rig/headless'
import { startTerminal, turnEnds } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import { EASY, HARD } from './prompts'

const tiergear = useCli()
const embedded = (given = {}) => testWorld({ options: { judge: 'embedded' }, ...given })
const familiesIn = world => world.routes().map(route => route.split('/')[0])

test.each([80, 100])(
  'at %i columns the band shows the tier with its chance, what was sent and the saving',
  async columns => {
    const terminal = await startTerminal(await embedded(), [], [columns, 30])
    await terminal.submit(HARD)
    await turnEnds(terminal, /deep 0\.[789]\d → opus\/high · saved \$0\.00/)
    await terminal.submit(EASY)
    await turnEnds(terminal, /trivial 0\.[89]\d → haiku\/low · saved \$0\.\d\d/)

    expect(terminal.screen().match(/Easy prompts now go/g)).toHaveLength(1)
  },
)

test('the first prompt of an installation is greeted, and no later one', async () => {
  const world = await embedded()
  const first = await startTerminal(world)
  await first.submit(EASY)
  await turnEnds(first, /\/tiergear why explains[\s\S]*Done/)
  const second = await startTerminal(world)
  await second.submit(EASY)
  await turnEnds(second, 'Done')

  expect(second.screen()).not.toContain('explains')
})

test('why gives a sentence with the money, and finds its prompt in the conversation after a resume', async () => {
  const world = await embedded()
  const { id } = await play(world, [EASY])

  expect((await print(world, '/tiergear why', ['--resume', id])).stdout).toMatch(
    /"commit and push" Easy, so Haiku took this turn and saved about \$0\.0\d\./,
  )
  expect(JSON.stringify(world.log(id))).not.toContain('commit')
  expect((await tiergear(world, ['status', '--session', id, '--format', '{dial} {saving}'])).stdout).toMatch(
    /^balanced \$0\.0\d/,
  )
})

test('why says what moving would cost when a large conversation stays', async () => {
  const usage = {
    cache_read_input_tokens: 400_000,
    cache_creation_input_tokens: 100,
    cache_creation: { ephemeral_1h_input_tokens: 100 },
  }
  const session = startHeadless(await embedded({ script: () => ({ usage }) }))
  for (const prompt of [HARD, EASY]) await session.say(prompt)

  expect((await session.say('/tiergear why')).result).toMatch(
    /Easy, but Opus stays at low effort: moving would cost \$0\.\d+\./,
  )
})

test('a family holds for the session and touches no setting, and a marker names one for a turn', async () => {
  const world = await embedded()
  const settings = world.write('home/.claude/settings.json', {})
  await play(world, [
    '/tiergear Sonnet',
    EASY,
    HARD,
    `[opus] ${EASY}`,
    EASY,
    '/tiergear auto',
    `[sonnet] ${HARD}`,
    HARD,
  ])

  expect(familiesIn(world)).toEqual(['sonnet', 'sonnet', 'opus', 'sonnet', 'sonnet', 'opus'])
  expect(JSON.stringify(world.main().at(-1).body)).not.toContain('[sonnet]')
  expect(readFileSync(settings, 'utf8')).toBe('{}')
})

test('a ceiling and the dial hold for the session, over a resume too', async () => {
  const world = await embedded()
  const { id } = await play(world, ['/tiergear ceiling standard', '/tiergear careful', HARD])
  await play(world, [EASY, '/tiergear ceiling none', HARD], ['--resume', id])

  expect(world.routes()).toEqual(['sonnet/medium', 'sonnet/medium', 'opus/high'])
})

test('a bracket that is nearly a marker gets a note, and is sent as typed', async () => {
  const world = await embedded()
  const session = await play(world, [`[depe] ${EASY}`])

  expect(session.notices()).toEqual([expect.stringContaining('Did you mean [deep]?')])
  expect(world.main()[0].input).toContain('[depe]')
})

test('the words of the command are completed', async () => {
  const terminal = await startTerminal(await embedded())
  terminal.press('/tiergear fr')

  await terminal.sees(/frugal +Take less or more risk/)
})

test('between priced turns the band keeps to what was sent, after a command and after a resume', async () => {
  const world = await embedded()
  const { id } = await play(world, [`[deep] ${HARD}`, HARD, EASY])
  const terminal = await startTerminal(world, ['--resume', id, '--fork-session'])
  await terminal.sees(/trivial \S+ · haiku\/low.*\[trivial]/)
  await terminal.submit('/tiergear ceiling standard')

  await terminal.sees(/trivial \S+ · haiku\/low · unchanged \(ceiling set\)/)
})
