import type { On, RenderSurface } from 'claude-code'
import { describe, type Engine, expect, test } from 'claude-code/testing'
import { type HostFacts, mockHost } from './host'

const HARD = 'Design a distributed rate limiter that stays correct across three regions under network partitions.'
const EMBEDDED = { judge: 'embedded' }
const SITE = { scroll: { offset: 0, bodyRows: 20 }, view: {} }
const BAND = { ...SITE, hasSurvey: false, isCollapsed: false, isWorking: false, maxRows: 20, bodyColumns: 155 }
const PANE = { ...SITE, title: 'tiergear', isFocused: false, bodyColumns: 68, placement: 'dock' } as const

async function start($: Engine, on: On, surface: RenderSurface, facts: HostFacts = {}, props = {}) {
  const host = mockHost(on, surface, facts)
  await $.session.start({ cwd: '/project', surface, isInteractive: true })
  const site = { plugin: 'tiergear', surface } as const
  const band = await $.ui.mount({ ...site, component: 'AbovePrompt', props: { ...BAND, ...props } })

  return {
    host,
    band,
    line: async () => (await band.find({ type: 'Text' }))?.text,
    buttons: async () => (await band.findAll({ type: 'Button' })).map(button => button.text),
    pane: () => $.ui.mount({ ...site, component: 'Pane', requestId: 'tiergear', props: PANE }),
  }
}

for (const surface of ['terminal', 'desktop', 'vscode'] as const) {
  describe(`on ${surface}`, () => {
    test('nothing is bracketed until a tier is picked, and then the line says what will run', async ($, on) => {
      const { band, line, buttons } = await start($, on, surface)
      expect(await line()).toBe('tiergear')
      expect(await buttons()).toEqual(['manual', 'trivial', 'quick', 'standard', 'deep', 'max', 'Recent'])

      await band.press({ key: 'quick' })
      expect(await line()).toBe('tiergear · quick n/d → sonnet/low')
      expect(await buttons()).toContain('[quick]')

      await band.press({ key: 'manual' })
      expect(await line()).toBe('tiergear · quick n/d · unchanged (manual)')
      expect((await buttons()).filter(label => label.startsWith('['))).toEqual(['[manual]'])
    })

    test('a tier under the floor is struck through and is no button', async ($, on) => {
      const { band, buttons } = await start($, on, surface)
      await band.select({ key: 'floor', value: 'standard' })
      const struck = (await band.findAll({ type: 'Text' })).filter(({ props }) => props.strikethrough)

      expect(struck.map(({ text }) => text)).toEqual(['trivial', 'quick'])
      expect(await buttons()).toEqual(['manual', 'standard', 'deep', 'max', 'Recent'])
      expect((await band.find({ key: 'floor' }))?.props.value).toBe('standard')
    })

    test('Recent opens the pane of decisions and closes it again', async ($, on) => {
      const { host, band, pane } = await start($, on, surface)
      await band.press({ key: 'quick' })
      await band.press({ key: 'recent' })
      expect([...host.panes]).toEqual(['tiergear'])
      expect(await (await pane()).find({ text: 'You picked quick, so Sonnet is next at low effort.' })).toBeDefined()

      await band.press({ key: 'recent' })
      expect([...host.panes]).toEqual([])
    })

    test('a band of 100 columns keeps every control, with the tiers as a list', async ($, on) => {
      const { band, line, buttons } = await start($, on, surface, {}, { bodyColumns: 95 })
      await band.select({ key: 'tier', value: 'standard' })

      expect(await line()).toMatch(/sonnet\/medium$/)
      expect((await band.findAll({ type: 'Select' })).map(({ props }) => props.value)).toEqual(['standard', 'trivial'])
      expect(await buttons()).toEqual(['Recent'])
    })

    test('a screen reader gets the whole line and only the choices that are open', async ($, on) => {
      const { band, line } = await start($, on, surface, { isScreenReader: true }, { bodyColumns: 55 })
      await band.select({ key: 'tier', value: 'standard' })
      expect(await line()).toBe('tiergear · standard n/d → sonnet/medium')

      await band.select({ key: 'floor', value: 'standard' })
      expect((await band.find({ key: 'tier' }))?.props).toMatchObject({
        label: 'Tier',
        options: ['manual', 'standard', 'deep', 'max'].map(value => ({ value })),
      })
    })
  })
}

test('drawing the band and the pane reads no file', async ($, on) => {
  const { host, band, pane } = await start($, on, 'terminal')
  expect(host.reads).not.toEqual([])
  host.reads.length = 0
  await band.press({ key: 'deep' })
  await pane()

  expect(host.reads).toEqual([])
})

test('the band gives way to a survey', async ($, on) => {
  const { buttons } = await start($, on, 'terminal', {}, { hasSurvey: true })

  expect(await buttons()).toEqual([])
})

const SWITCHES = ['showPrefix', 'showStatusText', 'showTierButtons', 'showFloor', 'showRecentButton']
const off = (...names: string[]) => ({ options: Object.fromEntries(names.map(name => [name, false])) })

test('with every part off the band draws nothing', off(...SWITCHES), async ($, on) => {
  const { band } = await start($, on, 'terminal')

  for (const type of ['Text', 'Button', 'Select']) expect(await band.findAll({ type })).toEqual([])
})

test('each control has its own option', off('showTierButtons', 'showRecentButton'), async ($, on) => {
  const { band, buttons } = await start($, on, 'terminal')

  expect(await buttons()).toEqual([])
  expect((await band.findAll({ type: 'Select' })).map(({ key }) => key)).toEqual(['floor'])
})

test('shadow mode says that nothing is sent', { options: { shadow: true } }, async ($, on) => {
  const { band, line } = await start($, on, 'terminal')
  await band.press({ key: 'quick' })

  expect(await line()).toBe('tiergear · shadow · quick n/d → would send sonnet/low')
})

const CAPPED = { options: { ...EMBEDDED, nearLimitTier: 'standard' } }

test('near a usage limit the band says so, with the ceiling', CAPPED, async ($, on) => {
  const { band, line } = await start($, on, 'terminal', { percentUsed: 95 })
  await $.prompt.submit({ text: HARD, origin: { kind: 'composer' } })
  await band.select({ key: 'floor', value: 'quick' })

  expect(await line()).toBe('Your five-hour window is 95% spent. Use less?')
  await band.press({ key: 'declineLimit' })
  expect(await line()).toMatch(/ · near usage limit: at most standard$/)
})
