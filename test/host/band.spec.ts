import { describe, expect, onTestFinished, test } from 'vitest'
import { startJudge } from '../doubles/systemone'
import type { Reply } from '../rig/api'
import { ALLOW_TOOLS } from '../rig/headless'
import { startTerminal, turnEnds } from '../rig/terminal'
import { carefulWorld } from '../rig/test-world'
import { until, type WorldOptions } from '../rig/world'
import { EASY, HARD } from './prompts'

const BAND = /^(?:tiergear|[a-z]+ [\dn]).*\[-]$|Floor:/m
const bash = (command: string): Reply => ({ tools: [{ name: 'Bash', input: { command } }] })

function gate() {
  let open = () => {}
  const holdUntil = new Promise<void>(resolve => {
    open = resolve
  })

  return { holdUntil, open }
}

/** A terminal with its band drawn. `turn` plays a prompt to its end and gives the route of its last request. */
async function start({ options, ...given }: WorldOptions = {}, args: string[] = [], size?: number[]) {
  const world = await carefulWorld({ ...given, options: { judge: 'embedded', ...options } })
  const terminal = await startTerminal(world, [...ALLOW_TOOLS, ...args], size)
  await terminal.sees(BAND)
  const replies: Reply[] = []
  world.api.script = async request => {
    const scripted = await given.script?.(request)

    return request.kind === 'main' ? (scripted ?? replies.shift() ?? { text: `Reply ${world.main().length}.` }) : {}
  }
  const ends = async () => {
    await until(() => terminal.screen().includes(`Reply ${world.main().length}.`), terminal.screen)
    await turnEnds(terminal, `Reply ${world.main().length}.`)

    return world.routes().at(-1)
  }
  const turn = async (prompt: string) => {
    const before = world.main().length
    await terminal.submit(prompt)
    await until(() => world.main().length > before, terminal.screen)

    return ends()
  }
  const band = () =>
    terminal
      .screen()
      .split('\n')
      .findLast(row => BAND.test(row)) ?? ''
  // The footer's hint is hidden while the band has the keys.
  const leaveBand = () => {
    terminal.press('Escape')

    return terminal.sees('for shortcuts')
  }
  const reasons = () => world.log(terminal.id).flatMap(line => (line.by === 'manual' ? [line.reason] : []))

  return { world, terminal, replies, turn, ends, band, leaveBand, reasons }
}

describe('the controls', () => {
  test('a click on a tier, then on manual, then on a tier sets each next request and moves no control', async () => {
    const { terminal, turn, band } = await start()
    const place = band().indexOf('Floor:')
    await terminal.click(/standard/, { row: BAND, shows: 'tiergear · standard n/d → sonnet/medium' })
    expect(await turn(EASY)).toBe('sonnet/medium')

    await terminal.click('manual', { row: BAND, shows: '[manual]' })
    expect(await turn(HARD)).toBe('opus/medium')
    await terminal.sees(/standard n\/d → opus\/medium/)

    await terminal.click('deep', { row: BAND, shows: '[deep]' })
    expect(await turn(EASY)).toBe('opus/high')
    expect(band().indexOf('Floor:')).toBe(place)
  })

  test('a click between two tool calls reaches the next request, and the line waits for it', async () => {
    const { world, terminal, replies, ends } = await start()
    const [first, second] = [gate(), gate()]
    replies.push({ ...bash('echo 1'), holdUntil: first.holdUntil }, { ...bash('echo 2'), holdUntil: second.holdUntil })
    await terminal.submit(HARD)
    await terminal.sees(/deep \S+ → opus\/high/)
    await terminal.click(/standard/, { row: BAND, shows: /standard \S+ · opus\/high.* · next opus\/medium/ })
    first.open()
    await terminal.sees(/standard \S+ → opus\/medium/)
    second.open()
    await ends()

    expect(world.routes()).toEqual(['opus/high', 'opus/medium', 'opus/medium'])
    expect(terminal.screen()).toContain('Switching to opus/medium.')
    expect(terminal.screen()).not.toMatch(/Stop hook|error/i)
  })

  test('a floor picked with the keys raises the session, and a tier under it cannot be clicked', async () => {
    const { terminal, turn, leaveBand, reasons } = await start()
    expect(await turn(EASY)).toBe('haiku/low')
    await terminal.click('Floor', { row: BAND, shows: '▴' })
    terminal.press('Down', 'Down', 'Down', 'Enter')
    await terminal.sees(/\[deep].*Floor: deep/)
    await leaveBand()
    await terminal.click('quick', { row: BAND })

    expect(await turn(EASY)).toBe('opus/high')
    await expect.poll(reasons, { timeout: 30_000 }).toEqual(['floor set'])
  })

  test('Recent opens the pane with the decisions and the probabilities, and closes it', async () => {
    const { terminal, turn } = await start()
    await turn(HARD)
    await terminal.click('Recent', { row: BAND, shows: 'Recent decisions' })
    await terminal.sees(/\d\d:\d\d {2}"Design a distributed[\s\S]*Hard, so Opus took this turn at high effort/)
    await terminal.sees(/deep +0\.\d\d ━+/)
    expect(await turn(EASY)).toBe('opus/high')
    await terminal.sees('Easier, but it takes 2')

    await terminal.click('Recent', { row: /\[ Recent ]/, removes: 'Recent decisions' })
  })

  test.each([
    ['Yes', 'fable/xhigh'],
    ['No', 'opus/max'],
  ])('%s to an offered model, shown with its price, sends %s', async (answer, route) => {
    const { terminal, replies, turn, ends } = await start()
    replies.push({ text: 'Reply 1.', usage: { cache_creation_input_tokens: 99_800, output_tokens: 200 } })
    await terminal.submit(HARD)
    await ends()
    await terminal.click('max', { row: BAND, shows: 'Use fable ($1.00 to re-cache)?' })
    await terminal.click(answer, { row: /Use fable/, removes: 'Use fable' })

    expect(await turn('yes')).toBe(route)
    expect(terminal.screen()).not.toContain('Use fable')
  })

  test.each([80, 100])(
    'at %i columns one row holds the tier, the route, the saving and the tier picker',
    async columns => {
      const { terminal, turn, leaveBand } = await start({}, [], [columns, 30])
      await terminal.click('Tier', { row: BAND, shows: '▴' })
      terminal.press('Down', 'Down', 'Down', 'Down', 'Enter')
      await terminal.sees('Tier: standard ▾')
      await leaveBand()

      expect(await turn(EASY)).toBe('sonnet/medium')
      await terminal.sees(/standard \S+ → sonnet\/medium · saved \$0\.\d\d .*Tier: standard ▾ .*Recent/)
    },
  )
})

describe('the line', () => {
  test('counts failing checks and tells how long the cache stays warm', async () => {
    const { world, terminal, replies, turn } = await start()
    world.write('project/package.json', { scripts: { test: 'exit 1' } })
    replies.push(bash('npm test'), bash('npm test'))
    await turn(HARD)

    await terminal.sees('opus/high · saved $0.00 · check failed 2/3 · cache 5m')
  })

  test('shows that a slow judge is being waited for, until it answers', async () => {
    const judge = await startJudge({ profile: 'kev', loadMs: 3000, turns: [{ tier: { deep: 0.9 } }] })
    onTestFinished(judge.close)
    const { terminal, ends, band } = await start({
      options: { judge: 'kev', judgeBaseUrl: judge.url, firstTurnTimeoutMs: 8000 },
    })
    await terminal.submit(EASY)
    await terminal.sees('tiergear · judging…')

    expect(await ends()).toBe('opus/high')
    await until(() => !band().includes('judging'), band)
  })

  test('shows the model that answered when the routed one failed, with no error left on the screen', async () => {
    const { terminal, turn, band } = await start({
      script: request => (request.route.startsWith('haiku') ? { status: 404 } : undefined),
    })

    expect(await turn(EASY)).toBe('opus/medium')
    expect(await terminal.sees('haiku/low failed, so opus/medium answered')).not.toMatch(/error|issue with/i)
    await until(() => band().includes('opus/medium'), band)
  })

  test('starts afresh after /clear, before any prompt', async () => {
    const { terminal, turn, band } = await start()
    await turn(HARD)
    await terminal.submit('/clear')
    await terminal.sees(/^tiergear +manual/m)
    expect(band()).not.toContain('[deep]')
    await terminal.click('quick', { row: BAND, shows: '[quick]' })

    expect(await turn(HARD)).toBe('sonnet/low')
  })

  test('is plain words in screen reader mode', async () => {
    const { terminal } = await start({}, ['--ax-screen-reader'])
    await terminal.submit(HARD)

    await terminal.sees(/tiergear · deep 0\.\d\d → opus\/high · saved \S+ Tier: deep . Floor: standard . \[ Recent ]/)
  })
})

describe("choosing the session's own model or effort again", () => {
  test.each([
    ['/model opus', undefined],
    ['/effort medium', undefined],
    ['/model', 'enter to'],
    ['/effort', 'enter to'],
  ])('with %s is a manual change', async (command, dialog) => {
    const { terminal, turn, reasons } = await start()
    expect(await turn(HARD)).toBe('opus/high')
    await terminal.submit(command)
    if (dialog) await terminal.sees(new RegExp(dialog, 'i')).then(() => terminal.press('Enter'))
    await terminal.sees('manual change')

    expect(await turn(HARD)).toBe('opus/medium')
    await expect.poll(reasons, { timeout: 30_000 }).toEqual(['manual change'])
  })

  test("with the picker's shortcut brings a session routed to Haiku back", async () => {
    const { terminal, turn } = await start()
    expect(await turn(EASY)).toBe('haiku/low')
    terminal.press('M-p')
    await terminal.sees(/enter to/i)
    terminal.press('Enter')
    await terminal.sees('manual change')

    expect(await turn(EASY)).toBe('opus/medium')
  })

  test('during a turn reaches its next request', async () => {
    const { world, terminal, replies, ends } = await start()
    const { holdUntil, open } = gate()
    replies.push({ ...bash('echo 1'), holdUntil })
    await terminal.submit(HARD)
    await terminal.sees('→ opus/high')
    await terminal.submit('/effort medium')
    await terminal.sees('manual change')
    open()
    await ends()

    expect(world.routes()).toEqual(['opus/high', 'opus/medium'])
  })

  test.each([
    ['/model', 'Kept model'],
    ['/effort', 'ancelled'],
  ])('is no change when the dialog of %s is cancelled', async (command, output) => {
    const { terminal, turn } = await start()
    await turn(HARD)
    await terminal.submit(command)
    await terminal.sees(/enter to/i)
    terminal.press('Escape')
    await terminal.sees(output)

    expect(await turn(HARD)).toBe('opus/high')
    expect(terminal.screen()).not.toContain('manual change')
  })
})

describe('/tiergear in the terminal', () => {
  test('picks a tier during a turn, answers at once and tells the model nothing', async () => {
    const { world, terminal, replies, turn, ends } = await start()
    const { holdUntil, open } = gate()
    replies.push({ ...bash('echo 1'), holdUntil })
    await terminal.submit(HARD)
    await terminal.sees('→ opus/high')
    await terminal.submit('/tiergear standard')
    await terminal.sees('Tier standard. The next request runs on opus/medium.')
    open()
    expect(await ends()).toBe('opus/medium')
    await terminal.submit('/tiergear floor quick')
    await terminal.sees(/⎿\s+tiergear: Floor quick\./)
    await turn(EASY)

    expect(JSON.stringify(world.main().at(-1)?.body)).not.toMatch(/Tier standard|Floor quick/)
  })

  test.each([
    ['accept', 'runs on fable/xhigh', 'fable/xhigh'],
    ['decline', 'will not be offered again', 'opus/max'],
  ])('%s answers the offer of a model', async (command, answer, route) => {
    const { terminal, turn } = await start({}, [], [80, 30])
    await turn(HARD)
    await terminal.submit('/tiergear max')
    await terminal.sees(/^Use fable .*\n.*opus\/max/m)
    await terminal.submit(`/tiergear ${command}`)
    await terminal.sees(answer)

    expect(await turn('yes')).toBe(route)
  })

  test('opens the pane without its button, and off takes the band away until on', async () => {
    const { terminal } = await start({ options: { showRecentButton: false } })
    await terminal.submit('/tiergear')
    await terminal.sees('Recent decisions')
    await terminal.submit('/tiergear off')
    await until(() => !BAND.test(terminal.screen()), terminal.screen)
    await terminal.submit('/tiergear on')

    await terminal.sees(BAND)
  })
})
