import type { EngineInterface, On, RenderElement } from 'claude-code'
import { pairOf } from '../../src/core/routes'
import { parseTier } from '../../src/core/tiers'
import { type ChoiceState, choicesOf, floorsOf, pricedOffer } from '../../src/display/choices'
import { type BandLine, fitLine } from '../../src/display/fit'
import {
  type BandOptions,
  bandOptionsOf,
  isBandEmpty,
  type Layout,
  layoutOf,
  listColumns,
} from '../../src/display/layout'
import { alertsOf, cacheNote } from '../../src/display/notes'
import { nextSentOf, shownOf } from '../../src/display/shown'
import type { Policy } from '../../src/routing/policy'
import { activeSession, type Plugin, type Session } from '../session/state'
import { act, choose } from './controls'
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

const OFFER_BUTTONS = ' [ Yes ] [ No ]'.length
const LEAST_LINE = 'sonnet/medium '.length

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
  const choices = choicesOf(session.conversation.routing, policy)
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

function recentButton($: EngineInterface, { ui: { Box, Button }, layout }: Band): RenderElement {
  return (
    <Box flexShrink={0}>
      <Button key="recent" label="Recent" plain={layout.isTight || undefined} dimColor onPress={() => togglePane($)} />
    </Box>
  )
}

function offerIn(
  $: EngineInterface,
  { ui, session, policy }: Band,
): { row: RenderElement; columns: number } | undefined {
  const { Box, Button, Text } = ui
  const offer = !session.conversation.mayAct ? undefined : pricedOffer(session.conversation.routing, policy)
  if (!offer) return undefined
  const question = `Use ${offer.model}${offer.price ? ` (${offer.price} to re-cache)` : ''}?`
  const row = (
    <Box flexShrink={0} columnGap={1} alignItems="center">
      <Text color="suggestion">{question}</Text>
      <Button
        key="accept"
        label="Yes"
        variant="primary"
        onPress={() => void act($, session, { kind: 'offerAnswered', isAccepted: true })}
      />
      <Button
        key="decline"
        label="No"
        onPress={() => void act($, session, { kind: 'offerAnswered', isAccepted: false })}
      />
    </Box>
  )

  return { row, columns: question.length + OFFER_BUTTONS + 2 }
}

function lineIn($: EngineInterface, { session, policy }: Band, hasTimer: boolean): BandLine {
  const { conversation, turn, isJudging, plugin } = session
  const { isShadow, mayAct, state } = conversation
  const shown = shownOf(conversation)
  const coming = turn?.isChangePending ? nextSentOf(conversation) : undefined
  const next = coming && pairOf(coming) !== pairOf(shown.running ?? {}) ? coming : undefined
  const cache = hasTimer && mayAct ? cacheNote(session.conversation.routing, policy) : undefined
  plugin.timers.band?.cancel()
  plugin.timers.band = cache?.changesInMs
    ? $.clock.after(cache.changesInMs, () => $.ui.invalidate('ui.render'))
    : undefined

  return {
    shown,
    mode: { isShadow, isPending: next !== undefined },
    alerts: alertsOf({ isJudging, failedChecks: state.failures.checks, next }, policy),
    cache: cache?.text,
  }
}

function draw($: EngineInterface, band: Band, { parts, controls }: BandOptions, line: BandLine): RenderElement {
  const { ui, layout, isGrid } = band
  const { Box } = ui
  const offer = offerIn($, band)
  const isOfferInRow = offer !== undefined && layout.lineColumns - offer.columns >= LEAST_LINE
  const spans = fitLine(line, parts, layout.lineColumns - (isOfferInRow ? offer.columns : 1))

  return (
    <Box flexDirection="column" flexGrow={1}>
      {!isOfferInRow && offer?.row}
      <Box columnGap={1} flexWrap={isGrid ? 'nowrap' : 'wrap'} alignItems={isGrid ? 'flex-start' : 'center'}>
        <Box flexGrow={1} columnGap={2} alignItems={isGrid ? 'flex-start' : 'center'}>
          {spans.length > 0 && drawSpans(ui, spans, isGrid ? 'truncate' : 'wrap')}
          {isOfferInRow && offer.row}
        </Box>
        {controls.tiers && tierPicker($, band)}
        {controls.floor && floorPicker($, band)}
        {controls.recent && recentButton($, band)}
      </Box>
    </Box>
  )
}

export function watchBand(on: On, plugin: Plugin): void {
  const wanted = bandOptionsOf(plugin.options)

  on('ui.render', { component: 'AbovePrompt' }, async ($, e, next) => {
    plugin.isBandDrawn = true
    const session = activeSession(plugin)
    if (!session || e.props.hasSurvey || isBandEmpty(wanted)) return next(e)
    const { isScreenReader } = await $.session.info()
    // A strike-through is not read out, and a timer would be, every minute. Nothing has to fit a row either.
    const layout: Layout = isScreenReader
      ? { tiers: 'list', isTight: false, lineColumns: Number.POSITIVE_INFINITY }
      : layoutOf(wanted, e.props.bodyColumns)
    const isGrid = e.surface === 'terminal' && !isScreenReader
    const band = { ui: $.ui.resolve(e), session, policy: session.conversation.policy, layout, isGrid }

    return draw($, band, wanted, lineIn($, band, wanted.parts.cache && !isScreenReader))
  })
}
