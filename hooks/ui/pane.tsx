import type { EngineInterface, On, RenderElement } from 'claude-code'
import { savingsLines } from '../../src/costs/wording'
import { delegationSpans, recentDelegations } from '../../src/display/delegations'
import { decisionSpans, judgeNameOf, oddsOf, recentDecisions, timeOf } from '../../src/display/recent'
import type { Span } from '../../src/display/spans'
import type { DecisionLine } from '../../src/records/log'
import { thousands } from '../../src/text/counts'
import { compact } from '../cache/care'
import { projectLines } from '../session/project'
import type { Plugin, Session } from '../session/state'
import { drawSpans, type Ui } from './spans'

const PANE = 'tiergear'
const RECENT_DECISIONS = 8
const MAX_DECISIONS = 100
const MAX_DELEGATIONS = 12
// What a usual decision takes on one row.
const COLUMNS = 68

/** A titled block, or nothing when it has no rows. A row that is a string wraps as plain text. */
function section({ Box, Text }: Ui, title: string, rows: readonly (RenderElement | string)[]): RenderElement | false {
  return (
    rows.length > 0 && (
      <Box flexDirection="column">
        <Text weight="semibold">{title}</Text>
        {rows.map(row => (typeof row === 'string' ? <Text>{row}</Text> : row))}
      </Box>
    )
  )
}

function verdictSection(ui: Ui, decisions: readonly DecisionLine[], hasBars: boolean): RenderElement | false {
  const { Box, Text } = ui
  const latest = decisions.find(line => line.probabilities)
  if (!latest) return false
  const rows = oddsOf(latest).map(({ tier, figure, bar, isBest }) => (
    <Box columnGap={1}>
      <Box width={9}>
        <Text dimColor={!isBest}>{tier}</Text>
      </Box>
      <Text tabular dimColor={!isBest}>
        {figure}
      </Text>
      {hasBars && <Text color={isBest ? 'suggestion' : 'inactive'}>{bar}</Text>}
    </Box>
  ))

  return section(ui, `Latest verdict (${judgeNameOf(latest)}, ${timeOf(latest.at)})`, rows)
}

function timedRow(ui: Ui, at: number, spans: Span[]): RenderElement {
  const { Box, Text } = ui

  return (
    <Box columnGap={2}>
      <Box flexShrink={0}>
        <Text dimColor tabular>
          {timeOf(at)}
        </Text>
      </Box>
      {drawSpans(ui, spans)}
    </Box>
  )
}

function delegationsSection(ui: Ui, log: readonly string[]): RenderElement | false {
  const rows = recentDelegations(log, MAX_DELEGATIONS).map(each => timedRow(ui, each.start.at, delegationSpans(each)))

  return section(ui, 'Subagents', rows)
}

function decisionRows(ui: Ui, decisions: readonly DecisionLine[]): RenderElement[] {
  return decisions.map(line => timedRow(ui, line.at, decisionSpans(line)))
}

function recentSection(ui: Ui, decisions: readonly DecisionLine[]): RenderElement | false {
  const { Text } = ui
  const rows = decisionRows(ui, decisions)

  return section(ui, 'Recent decisions', rows.length > 0 ? rows : [<Text dimColor>None yet.</Text>])
}

function conversationSection(
  $: EngineInterface,
  ui: Ui,
  { conversation: { caches, facts } }: Session,
): RenderElement | false {
  const { Box, Button, Text } = ui
  const cached = Math.max(0, ...Object.values(caches.entries).map(entry => entry?.tokens ?? 0))
  const row = (
    <Box columnGap={2} alignItems="center">
      <Text tabular>{`${thousands(facts.contextTokens ?? cached)} tokens`}</Text>
      <Button key="compact" label="Compact" onPress={() => compact($)} />
    </Box>
  )

  return cached > 0 && section(ui, 'Conversation', [row])
}

/** Top to bottom. A pane above the prompt shows only its first rows, and the long list would push the rest out of sight. */
async function sectionsOf($: EngineInterface, ui: Ui, session: Session): Promise<(RenderElement | false)[]> {
  const decisions = recentDecisions(session.log.lines, MAX_DECISIONS)
  const { isScreenReader } = await $.session.info()

  return [
    !session.conversation.isOn && section(ui, 'Off for this project', ['/tiergear on turns it back on.']),
    section(ui, 'Project rules', projectLines(session)),
    recentSection(ui, decisions.slice(0, RECENT_DECISIONS)),
    verdictSection(ui, decisions, !isScreenReader),
    section(
      ui,
      'Savings',
      savingsLines(session.conversation.state.savings.ledger.totals, session.conversation.isShadow),
    ),
    conversationSection($, ui, session),
    delegationsSection(ui, session.log.lines),
    section(ui, 'Earlier decisions', decisionRows(ui, decisions.slice(RECENT_DECISIONS))),
  ]
}

/** False where nothing draws a pane, as under `-p`. */
export async function openPane($: EngineInterface): Promise<boolean> {
  const { isPlaced } = await $.ui.open({ id: PANE, title: 'tiergear', columns: COLUMNS, closeOnEscape: true })
  if (!isPlaced) await $.ui.close({ id: PANE })

  return isPlaced
}

export async function togglePane($: EngineInterface): Promise<void> {
  const isShown = (await $.ui.panes()).some(pane => pane.id === PANE && pane.isShown)
  await (isShown ? $.ui.close({ id: PANE }) : openPane($))
}

export function watchPane(on: On, plugin: Plugin): void {
  on('ui.render', { component: 'Pane', requestId: PANE }, async ($, e) => {
    const ui = $.ui.resolve(e)
    const { Box } = ui
    const { session } = plugin

    return (
      <Box flexDirection="column" rowGap={1} paddingLeft={1}>
        {session ? await sectionsOf($, ui, session) : recentSection(ui, [])}
      </Box>
    )
  })
}
