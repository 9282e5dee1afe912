import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { familyOf } from '../../src/core/models'
import { ALLOW_TOOLS, play, print, startHeadless } from '../rig/headless'
import { startTerminal } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { bash } from './delegating'
import { EASY, HARD } from './prompts'

const SUMMARY = () => ({ text: '<summary>Nothing much.</summary>' })
const families = world => world.main().map(({ model }) => familyOf(model))

describe('a conversation that ended on Haiku', () => {
  it.each([
    ['{ "theme": "dark" }', 'opus'],
    ['{ "model": "sonnet" }', 'sonnet'],
  ])('is compacted by its own model after --continue, and leaves the settings %s as they are', async (text, own) => {
    const world = await testWorld({ script: SUMMARY })
    const settings = world.write('home/.claude/settings.json', text)
    await play(world, [EASY])
    await print(world, '/compact', ['--continue'])
    expect(families(world)).toEqual(['haiku', own])
    expect(readFileSync(settings, 'utf8')).toBe(text)
  })

  it('is on its own model in the terminal: in the header, for /compact and for hard work', async () => {
    const world = await testWorld({ script: SUMMARY })
    const { id } = await play(world, [EASY])
    const terminal = await startTerminal(world, ['--resume', id, '--fork-session'])
    await terminal.sees(/Opus 5\.\d/)
    await terminal.submit('/compact')
    await terminal.sees('Compacted')
    await terminal.submit(HARD)
    await until(() => world.main().length === 3)
    expect([families(world)[1], world.routes()[2]]).toEqual(['opus', expect.stringMatching(/^opus\/(medium|high)/)])
  })

  it('does hard work on its own model, which the settings give as a full id', async () => {
    const world = await testWorld()
    world.write('home/.claude/settings.json', { model: 'claude-opus-5' })
    const { id } = await play(world, [EASY])
    await play(world, [HARD], ['--resume', id])
    expect([families(world)[0], world.main()[1].model]).toEqual(['haiku', 'claude-opus-5'])
  })

  it('does hard work on its own model, which was named at its start', async () => {
    const world = await testWorld({ options: { switchModelMidSession: true } })
    const { id } = await play(world, [`[trivial] ${EASY}`], ['--model', 'sonnet'])
    await play(world, [HARD], ['--resume', id])
    expect(families(world)).toEqual(['haiku', 'sonnet'])
  })

  it('has Opus for hard work after --resume-session-at that answer', async () => {
    const world = await testWorld()
    const first = await play(world, [EASY, HARD])
    const { uuid } = first.rows.find(({ type }) => type === 'assistant')
    await play(world, [HARD], ['--resume', first.id, '--resume-session-at', uuid])
    expect(world.routes()).toEqual(['haiku/low', 'opus/high', 'opus/high'])
  })

  it('has Opus for hard work after being killed at its first response', async () => {
    const world = await testWorld()
    world.api.script = () => (world.main().length === 1 ? bash('sleep 20') : undefined)
    const session = startHeadless(world, ALLOW_TOOLS)
    const said = session.say(EASY).catch(() => undefined)
    const folder = join(world.home, '.claude/projects')
    const transcript = () => join(folder, readdirSync(folder)[0], `${session.id}.jsonl`)
    await until(
      () =>
        world.main().length > 0 && existsSync(transcript()) && readFileSync(transcript(), 'utf8').includes('sleep 20'),
    )
    process.kill(session.pid, 'SIGKILL')
    await said
    await play(world, [HARD], ['--resume', session.id])
    expect(world.routes()).toEqual(['haiku/low', 'opus/high'])
  })
})

it('keeps every line that two processes log on one session', async () => {
  const world = await testWorld()
  const { id } = await play(world, [HARD])
  const both = [startHeadless(world, ['--resume', id]), startHeadless(world, ['--resume', id])]
  for (let round = 0; round < 4; round++) await Promise.all(both.map(session => session.say(HARD)))
  await Promise.all(both.map(session => session.end()))
  expect(world.log(id).filter(({ by }) => by === 'judge')).toHaveLength(9)
  expect(both.flatMap(session => session.notices())).toEqual([])
})
