import type { EngineInterface, SessionCost, TurnUsage } from 'claude-code'
import type { Sent } from '../src/core/routes'
import type { Effort } from '../src/core/tiers'
import {
  isLosing,
  type Ledger,
  MAIN_LOOP,
  NEW_LEDGER,
  reconciled,
  withCompaction,
  withOverhead,
  withRequest,
} from '../src/costs/ledger'
import { priceOf, tokensOf, type Usage } from '../src/costs/tokens'
import { NO_TOTALS, plus, TOTAL_NAMES, type Totals } from '../src/costs/totals'
import { lossNotice } from '../src/costs/wording'
import { judgeCost } from '../src/judges/cost'
import type { JudgeCall } from '../src/judges/judge'
import { parseLogLine } from '../src/records/log'
import { isSavingsLine, type SavingsLine } from '../src/records/savings-line'
import type { Step } from './fallback'
import { addToLog, type Session } from './session'

/** `logged` is the totals as the log last had them. */
export type Savings = { ledger: Ledger; since: number; logged: Totals; isLossTold: boolean }

/** A resumed session carries on from the totals in its log. */
export function savingsIn(log: readonly string[]): Savings {
  const line = parseLogLine(log.findLast(text => text.includes('"type":"savings"')) ?? '')
  const { since, totals } = isSavingsLine(line) ? line : { since: Date.now(), totals: NO_TOTALS }

  return { ledger: { ...NEW_LEDGER, totals }, since, logged: totals, isLossTold: isLosing(totals) }
}

/**
 * Books a request that ran as `usage` says, where without tiergear it would have run on `own` (by default, the same).
 * Every step of every loop belongs here, routed or not: what is left out is taken for one of the host's side requests.
 */
export function bookRequest(
  { savings, isShadow }: Session,
  usage: TurnUsage,
  { agentId, effort, own }: { agentId?: string; effort?: Effort; own?: Partial<Sent> } = {},
): void {
  if (isShadow) return
  const request = { at: Date.now(), model: usage.model, effort, tokens: tokensOf(usage) }
  const target = { model: own?.model ?? usage.model, effort: own?.effort ?? effort }
  savings.ledger = withRequest(savings.ledger, agentId ?? MAIN_LOOP, request, target)
}

/** Books a call to a model that tiergear made for itself, on the user's account. */
export function bookOverhead({ savings }: Session, model: string, usage: Usage): void {
  savings.ledger = withOverhead(savings.ledger, priceOf(model, tokensOf(usage)), true)
}

export function bookJudges({ savings }: Session, calls: readonly JudgeCall[]): void {
  for (const call of calls) savings.ledger = withOverhead(savings.ledger, judgeCost(call), call.usage !== undefined)
}

let openSteps = 0

/** Wraps a step that can overlap the main loop's prompts and turn ends, until its request is booked. */
export async function* untilBooked(step: Step): Step {
  openSteps += 1
  try {
    return yield* step
  } finally {
    openSteps -= 1
  }
}

/**
 * Squares the ledger with the cost that the host reports. The host counts a request before its step returns, so one
 * that is under way would pass for a side request and then be booked again. Call between the main loop's steps.
 */
export function reconcile({ savings, isShadow, facts, restoredModel }: Session, cost: SessionCost | undefined): void {
  if (!cost || cost.hasUnknownPrice || isShadow || openSteps > 0) return
  savings.ledger = reconciled(savings.ledger, cost.usd, restoredModel ?? facts.ownModel)
}

/** Adds a line to the log if the totals have moved, and says whether they had. Tells of a loss once. */
export function logSavings($: EngineInterface, session: Session): boolean {
  const { savings } = session
  const { totals } = savings.ledger
  if (TOTAL_NAMES.every(name => totals[name] === savings.logged[name])) return false
  const added = plus(totals, savings.logged, -1)
  addToLog<SavingsLine>(session, { type: 'savings', at: Date.now(), since: savings.since, totals, added })
  savings.logged = totals
  if (!savings.isLossTold && !session.isShadow && isLosing(totals)) {
    savings.isLossTold = true
    $.ui.log(lossNotice(totals))
  }

  return true
}

/** Reads the host's cost, reconciles and logs. True when there is something new to save. */
export async function settle($: EngineInterface, session: Session): Promise<boolean> {
  const usage = await $.session.usage().catch(() => undefined)
  reconcile(session, usage?.cost)

  return logSavings($, session)
}

/** The summary's request is booked first, against the caches that it met. */
export async function bookCompaction($: EngineInterface, session: Session): Promise<void> {
  await settle($, session)
  session.savings.ledger = withCompaction(session.savings.ledger)
}
