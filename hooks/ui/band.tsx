import type { EngineInterface, On, RenderElement } from 'claude-code'
import { pairOf } from '../../src/core/routes'
import { parseTier } from '../../src/core/tiers'
import { type ChoiceState, choicesOf, floorsOf } from '../../src/display/choices'
import { type BandLine, type BandParts, fitRows } from '../../src/display/fit'
import { bandOptionsOf, isBandEmpty, type Layout, layoutOf, listColumns } from '../../src/display/layout'
import { alertsOf, cacheNote } from '../../src/display/notes'
import { nextSentOf, savingShownOf, shownOf } from '../../src/display/shown'
import type { Policy } from '../../src/routing/policy'
import { activeSession, type Plugin, type Session } from '../session/state'
import { act, choose } from './controls'
import { answerOffer, offerTo } from './offers'
import { togglePane } from './pane'
import { drawSpans, type Ui } from './spans'

type Band = {
  ui: Ui
  session: Session
  policy: Policy
  layout: Layout
  /** A terminal's cells can be counted and padded. Other surfaces, and a screen reader, lay the controls out themselves. */
  isGrid: boolean
}

function tierButton($: EngineInterface, { ui, session, isGrid }: Band, state: ChoiceState): RenderElement {
  const { Box, Button, Text } = ui
  const { choice, isCurrent, isOpen } = state
  const label = isCurrent ? `[${choice}]` : choice

  return (
    <Box paddingX={isGrid && !isCurrent ? 1 : 0}>
      {isOpen ? (
        <Button
          key={choice}
          label={label}
          plain
          dimColor={!isCurrent}
          onPress={() => void choose($, session, choice)}
        />
      ) : (
        <Text color="subtle" strikethrough>
          {choice}
        </Text>
      )}
    </Box>
  )
}

function tierPicker($: EngineInterface, band: Band): RenderElement {
  const { ui, session, policy, layout, isGrid } = band
  const { Box, Select, Text } = ui
  const choices = choicesOf(session.conversation.routing, policy, session.conversation.state.decision?.tier)
  if (layout.tiers !== 'list') {
    return (
      <Box flexShrink={0} alignItems="center" columnGap={isGrid ? 0 : 1}>
        {layout.tiers === 'labelled' && <Text dimColor>Tier:</Text>}
        {choices.map(state => tierButton($, band, state))}
      </Box>
    )
  }
  const current = choices.find(({ isCurrent }) => isCurrent)?.choice
  const open = choices.filter(({ isOpen }) => isOpen).map(({ choice }) => choice)
  const pick = (value: string): void => {
    const choice = open.find(choice => choice === value)
    if (choice) choose($, session, choice)
  }
  const options = [...(current ? [] : ['unset']), ...open].map(value => ({ value }))

  return (
    <Box flexShrink={0} minWidth={isGrid ? listColumns('Tier') : 0}>
      <Select key="tier" label="Tier" options={options} value={current ?? 'unset'} onSelect={pick} />
    </Box>
  )
}

function floorPicker($: EngineInterface, { ui, session, policy, isGrid }: Band): RenderElement {
  const { Box, Select } = ui
  const { current, open } = floorsOf(session.conversation.routing, policy)
  const pick = (value: string): void => void act($, session, { kind: 'floor', tier: parseTier(value) ?? current })

  return (
    <Box flexShrink={0} minWidth={isGrid ? listColumns('Floor') : 0}>
      <Select key="floor" label="Floor" options={open.map(value => ({ value }))} value={current} onSelect={pick} />
    </Box>
  )
}

function recentButton($: EngineInterface, { ui: { Box, Button } }: Band): RenderElement {
  return (
    <Box flexShrink={0}>
      <Button key="recent" label="Recent" dimColor onPress={() => togglePane($)} />
    </Box>
  )
}

function offerRow($: EngineInterface, { ui: { Box, Button, Text }, session }: Band): RenderElement | undefined {
  const offer = offerTo(session)

  return (
    offer && (
      <Box columnGap={1} flexWrap="wrap" alignItems="center">
        <Text color="suggestion">{offer.question}</Text>
        <Box columnGap={1} flexShrink={0}>
          {offer.answers.map(({ label, answer }, index) => (
            <Button
              key={answer}
              label={label}
              variant={index === 0 ? 'primary' : undefined}
              onPress={() => void answerOffer($, session, answer)}
            />
          ))}
        </Box>
      </Box>
    )
  )
}

function lineIn($: EngineInterface, { session, policy }: Band, isScreenReader: boolean | undefined): BandLine {
  const { conversation, turn, isJudging, plugin } = session
  const { isShadow, mayAct, state } = conversation
  const shown = shownOf(conversation)
  const coming = turn?.isChangePending ? nextSentOf(conversation) : undefined
  const next = coming && pairOf(coming) !== pairOf(shown.running ?? {}) ? coming : undefined
  // The timer also brings up the offer that a cold cache makes.
  const cache = mayAct ? cacheNote(session.conversation.routing, policy) : undefined
  plugin.timers.band?.cancel()
  plugin.timers.band = cache?.changesInMs
    ? $.clock.after(cache.changesInMs, () => $.ui.invalidate('ui.render'))
    : undefined

  return {
    shown,
    mode: { isShadow, isPending: next !== undefined },
    alerts: alertsOf({ isJudging, failedChecks: state.failures.checks, next }, policy),
    saving: mayAct ? savingShownOf(conversation) : undefined,
    cache: isScreenReader ? undefined : cache?.text,
  }
}

function draw($: EngineInterface, band: Band, parts: BandParts, content: BandLine): RenderElement {
  const { ui, layout, isGrid } = band
  const { Box } = ui
  const { line, alerts } = fitRows(content, parts, layout.lineColumns - 1)

  return (
    <Box flexDirection="column" flexGrow={1}>
      {offerRow($, band)}
      {alerts.length > 0 && drawSpans(ui, alerts)}
      <Box columnGap={1} flexWrap={isGrid ? 'nowrap' : 'wrap'} alignItems={isGrid ? 'flex-start' : 'center'}>
        <Box flexGrow={1}>{line.length > 0 && drawSpans(ui, line, isGrid ? 'truncate' : 'wrap')}</Box>
        {layout.controls.tiers && tierPicker($, band)}
        {layout.controls.floor && floorPicker($, band)}
        {layout.controls.recent && recentButton($, band)}
      </Box>
    </Box>
  )
}

export function watchBand(on: On, plugin: Plugin): void {
  const wanted = bandOptionsOf(plugin.options)

  on('ui.render', { component: 'AbovePrompt' }, async ($, e, next) => {
    plugin.isBandDrawn = true
    const session = activeSession(plugin)
    if (!session || e.props.hasSurvey || (isBandEmpty(wanted) && !offerTo(session))) return next(e)
    const { isScreenReader } = await $.session.info()
    // A strike-through is not read out, and a timer would be, every minute. Nothing has to fit a row either.
    const layout: Layout = isScreenReader
      ? { tiers: 'list', controls: wanted.controls, lineColumns: Number.POSITIVE_INFINITY }
      : layoutOf(wanted, e.props.bodyColumns)
    const isGrid = e.surface === 'terminal' && !isScreenReader
    const band = { ui: $.ui.resolve(e), session, policy: session.conversation.policy, layout, isGrid }

    return draw($, band, wanted.parts, lineIn($, band, isScreenReader))
  })
}
