import { type Consult, consulting } from '../../src/conversation/prompt'
import { isStronger } from '../../src/core/models'
import { PROFILES } from '../../src/core/tables'
import type { Tier } from '../../src/core/tiers'
import { certainOf } from '../../src/core/verdict'
import { NO_TOKENS } from '../../src/costs/tokens'
import { savingOf, sumOf } from '../../src/costs/totals'
import { chosenByAuto } from '../../src/judges/choice'
import { consultPanel } from '../../src/judges/consultation'
import { embeddedAnswer } from '../../src/judges/embedded/judge'
import { HEALTHY } from '../../src/judges/health'
import type { Judge, JudgeName } from '../../src/judges/judge'
import { ReplayedSession, type TurnLine } from '../../src/replay/session'
import { ReplaySums } from '../../src/replay/sums'
import type { LoggedTurn, MainRequest } from '../../src/replay/transcript'
import { DEFAULT_OPTIONS, type RoutingOptions } from '../../src/routing/options'
import { OWN } from '../on-opus'
import { meanOf, rounded } from '../train/metrics'
import type { JudgedExample } from '../train/out-of-fold'
import { simulatedOpinion } from '../train/simulated'
import { groupBy } from '../train/statistics'

const CACHE_SECONDS = 3600
const OPINION_USAGE = { input_tokens: 1500, output_tokens: 80 }

export type LoggedCounts = [seconds: number, context: number, output: number]

/** A labelled prompt, what a judge made of it, and the requests that its turn took, where the corpus has them. */
export type Case = Pick<JudgedExample, 'id' | 'session' | 'prompt' | 'tier' | 'newTask' | 'verdict' | 'requests'>

/** A session on Opus with a one-hour cache. A turn with no record gets one small request, so that time moves on. */
function turnsOf(cases: readonly Case[]): LoggedTurn[] {
  let [now, cached] = [0, 0]

  return cases.map(({ session, prompt: text, requests }, turn) => {
    const logged = (requests as LoggedCounts[] | undefined) ?? [[now + 30, cached ? cached + 500 : 25_000, 200]]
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

    return { prompt: { session, id: `${turn}`, at: steps[0]?.at ?? 0, text, ...flags }, steps, reply: '' }
  })
}

function judgesOf(each: Case, accuracy?: number): Consult {
  const embedded: Judge = async () => embeddedAnswer(each.verdict)
  if (!accuracy) return consulting(embedded)
  const verdict = simulatedOpinion(each, accuracy, each.verdict ?? certainOf(each.tier))
  const haiku: Judge = async () => ({ kind: 'verdict', judge: 'haiku', verdict, usage: OPINION_USAGE })
  const panel = {
    choice: chosenByAuto({}, false),
    judgeNamed: (name: JudgeName) => (name === 'haiku' ? haiku : embedded),
    clock: () => 0,
  }

  return inquiry => consultPanel(panel, { ...inquiry, health: HEALTHY, now: 0 })
}

/** Plays the conversations through the product's own replay. With `accuracy`, a simulated Haiku gives second opinions. */
export async function figuresOf(
  cases: readonly Case[],
  options: Partial<RoutingOptions>,
  accuracy?: number,
): Promise<Record<string, number>> {
  const sums = new ReplaySums()
  const lines = new Map<Case, TurnLine | undefined>()
  let opinions = 0
  const rules = [{ options: { ...DEFAULT_OPTIONS, ...options }, tables: PROFILES.default.claude }]
  for (const conversation of groupBy(cases, each => each.session)) {
    let consult: Consult
    const session = new ReplayedSession(
      { rules, consult: inquiry => consult(inquiry), doesHostCompactIdle: false },
      sums,
    )
    for (const [at, turn] of turnsOf(conversation).entries()) {
      const each = conversation[at] as Case
      consult = judgesOf(each, accuracy)
      const { line, answer } = (await session.play(turn)) ?? {}
      lines.set(each, line)
      if (answer?.judge === 'haiku') opinions += 1
    }
    session.close()
  }
  const totals = sumOf(sums.days.values())
  const shareOf = (tiers: Tier[], test: (line?: TurnLine) => boolean): number =>
    meanOf(
      cases.filter(({ tier, requests }) => requests && tiers.includes(tier)),
      each => test(lines.get(each)),
    )
  const isOnHaiku = (line?: TurnLine): boolean => line?.model === 'haiku'

  return {
    saving: rounded(savingOf(totals) / totals.own),
    withEffort: rounded((savingOf(totals) + totals.effort) / totals.own),
    deepBelowOwn: shareOf(
      ['deep', 'max'],
      line => isStronger(OWN.model, line?.model ?? OWN.model) || line?.effort === 'low',
    ),
    deepOnHaiku: shareOf(['deep', 'max'], isOnHaiku),
    standardOnHaiku: shareOf(['standard'], isOnHaiku),
    trivialOnHaiku: shareOf(['trivial'], isOnHaiku),
    opinions: rounded(opinions / cases.length),
  }
}
