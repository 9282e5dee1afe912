import type { EngineInterface, On, RenderElement } from 'claude-code'
import { largestEntryIn } from '../../src/costs/cache'
import { savingsLines } from '../../src/costs/wording'
import { delegationSpans, recentDelegations } from '../../src/display/delegations'
import { judgeNameOf, oddsOf, type RecentDecision, recentDecisions, timeOf } from '../../src/display/recent'
import { sentenceOf } from '../../src/display/sentence'
import { joined, type Span, span } from '../../src/display/spans'
import { openWindowsIn, windowLine } from '../../src/host/usage-limit'
import type { DecisionLine } from '../../src/records/log'
import { dialOf } from '../../src/routing/dial'
import { thousands } from '../../src/text/counts'
import { projectLines } from '../session/project'
import type { Plugin, Session } from '../session/state'
import { compactSoon } from './offers'
import { quotedPrompt, recallPrompts } from './prompts'
import { drawSpans, type Ui } from './spans'

const PANE = 'tiergear'
const RECENT_DECISIONS = 5
const MAX_DECISIONS = 100
const MAX_DELEGATIONS = 12
// Room for the savings, the usage windows and the last few decisions.
const [COLUMNS, ROWS] = [68, 26]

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

function decisionRows(ui: Ui, session: Session, decisions: readonly RecentDecision[]): RenderElement[] {
  return decisions.map(({ line, saving }) => {
    const sentence = span(line.failure ? 'warning' : 'plain', sentenceOf(line, saving))

    return timedRow(ui, line.at, joined('\n', span('accent', quotedPrompt(session, line)), sentence))
  })
}

function usageLines({ conversation }: Session): string[] {
  const now = Date.now()

  return openWindowsIn(conversation.facts.windows ?? [], now)
    .reverse()
    .map(window => windowLine(window, now))
}

function conversationSection($: EngineInterface, ui: Ui, session: Session): RenderElement | false {
  const { caches, facts } = session.conversation
  const { Box, Button, Text } = ui
  const cached = largestEntryIn(caches)
  const row = (
    <Box columnGap={2} alignItems="center">
      <Text tabular>{`${thousands(facts.contextTokens ?? cached)} tokens`}</Text>
      <Button key="compact" label="Compact" onPress={() => compactSoon($, session)} />
    </Box>
  )

  return cached > 0 && section(ui, 'Conversation', [row])
}

/** Top to bottom. A pane above the prompt shows only its first rows, and the long list would push the rest out of sight. */
async function sectionsOf($: EngineInterface, ui: Ui, session: Session): Promise<(RenderElement | false)[]> {
  const { conversation, log } = session
  const decisions = recentDecisions(log.lines, MAX_DECISIONS)
  const lines = decisions.map(({ line }) => line)
  const [{ isScreenReader }] = await Promise.all([$.session.info(), recallPrompts($, session, lines)])
  const rows = decisionRows(ui, session, decisions)
  const savings = savingsLines(conversation.state.savings.ledger.totals, conversation.isShadow)

  return [
    !conversation.isOn && section(ui, 'Off for this project', ['/tiergear on turns it back on.']),
    section(
      ui,
      `Savings (${dialOf(conversation.routing, conversation.policy)})`,
      savings.length > 0 ? savings : ['None yet.'],
    ),
    section(ui, 'Usage', usageLines(session)),
    section(ui, 'Recent decisions', rows.length > 0 ? rows.slice(0, RECENT_DECISIONS) : ['None yet.']),
    section(ui, 'Project rules', projectLines(session)),
    verdictSection(ui, lines, !isScreenReader),
    conversationSection($, ui, session),
    delegationsSection(ui, log.lines),
    section(ui, 'Earlier decisions', rows.slice(RECENT_DECISIONS)),
  ]
}

/** False where nothing draws a pane, as under `-p`. */
export async function openPane($: EngineInterface): Promise<boolean> {
  const { isPlaced } = await $.ui.open({
    id: PANE,
    title: 'tiergear',
    columns: COLUMNS,
    rows: ROWS,
    closeOnEscape: true,
  })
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
        {session ? await sectionsOf($, ui, session) : section(ui, 'Recent decisions', ['None yet.'])}
      </Box>
    )
  })
}
