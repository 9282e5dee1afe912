import { type Effort, isAbove, type Tier } from '../../src/core/tiers'
import type { Verdict } from '../../src/core/verdict'
import { NO_TOKENS } from '../../src/costs/tokens'
import { savingOf, sumOf, type Totals } from '../../src/costs/totals'
import { embeddedAnswer } from '../../src/judges/embedded/judge'
import type { Judge } from '../../src/judges/judge'
import { Bill, newSums, type ReplaySums } from '../../src/replay/bill'
import { ReplayedSession, type TurnLine } from '../../src/replay/session'
import type { LoggedTurn, MainRequest } from '../../src/replay/transcript'
import type { Rules } from '../../src/routing/policy'
import { OWN } from '../on-opus'
import { meanOf, rounded } from '../train/metrics'
import { groupBy } from '../train/statistics'

const CACHE_SECONDS = 3600
/** A task's cost at each effort against medium: Opus 5.5 on CursorBench 4.0. */
const EFFORT_COST: Record<Effort, number> = { low: 0.4, medium: 1, high: 1.36, xhigh: 2.4, max: 4.6 }

type Logged = [seconds: number, context: number, output: number]

/** A labelled prompt, what a judge made of it, and the requests that its turn took, where the corpus has them. */
export type Case = { session: string; prompt: string; tier: Tier; verdict?: Verdict; requests?: unknown[] }

type Played = Case & { line: TurnLine; totals: Totals }

/** A session on Opus with a one-hour cache. A turn with no record gets one small request, so that time moves on. */
function turnsOf(cases: readonly Case[]): LoggedTurn[] {
  let [now, cached] = [0, 0]

  return cases.map(({ session, prompt: text, requests }, turn) => {
    const logged = (requests as Logged[] | undefined) ?? [[now + 30, cached ? cached + 500 : 25_000, 200]]
    const steps = logged.map(([seconds, context, output]): MainRequest => {
      const cacheRead = seconds - now < CACHE_SECONDS && cached <= context ? cached : 0
      const tokens = { ...NO_TOKENS, output, cacheRead, write1h: context - cacheRead }
      ;[now, cached] = [seconds, context]

      return {
        kind: 'main',
        at: seconds * 1000,
        ...OWN,
        own: OWN,
        toolUses: [],
        tokens,
        isCounted: requests !== undefined,
      }
    })
    const flags = { isTyped: true, isCommand: false, isAttended: true, isCounted: true }
    const prompt = { session, id: `${turn}`, at: steps[0]?.at ?? 0, text, ...flags }

    return { prompt, steps, reply: '' }
  })
}

export async function playAll(cases: readonly Case[], rules: Rules): Promise<Played[]> {
  const played: Played[] = []
  for (const conversation of groupBy(cases, each => each.session)) {
    const tally: ReplaySums = newSums()
    let verdict: Verdict | undefined
    const judge: Judge = async () => embeddedAnswer(verdict)
    const session = new ReplayedSession(rules, judge, new Bill(tally))
    for (const [at, turn] of turnsOf(conversation).entries()) {
      const each = conversation[at] as Case
      verdict = each.verdict
      tally.days.clear()
      const result = await session.play(turn)
      if (result) played.push({ ...each, line: result.line, totals: sumOf(tally.days.values()) })
    }
  }

  return played
}

const shareOf = (played: readonly Played[], test: (line: TurnLine) => boolean): number =>
  meanOf(played, ({ line }) => test(line))

export function figuresOf(played: readonly Played[]): Record<string, number> {
  const totals = sumOf(played.map(each => each.totals))
  const weighted = played.reduce(
    (sum, { line, totals }) => sum + totals.routed * EFFORT_COST[line.effort ?? 'medium'],
    0,
  )
  const deep = played.filter(({ tier, requests }) => requests && isAbove(tier, 'standard'))

  return {
    saving: rounded(savingOf(totals) / totals.own),
    withEffort: rounded(1 - weighted / totals.own),
    deepBelowOpus: shareOf(deep, ({ model }) => model === 'haiku' || model === 'sonnet'),
    deepOnHaiku: shareOf(deep, ({ model }) => model === 'haiku'),
    deepAtLow: shareOf(deep, ({ effort }) => effort === 'low'),
    atMaxEffort: shareOf(played, ({ effort }) => effort === 'xhigh' || effort === 'max'),
  }
}
