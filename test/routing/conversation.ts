import { PROFILES } from '../../src/core/tables'
import { TIERS } from '../../src/core/tiers'
import { decide } from '../../src/routing/decide'
import { DEFAULT_OPTIONS } from '../../src/routing/options'
import { routeOf } from '../../src/routing/route'
import { FRESH } from '../../src/routing/state'

/** A verdict with the given tier probabilities and flags; the tiers left out share what remains. */
export function verdict(given) {
  const named = TIERS.filter(tier => tier in given)
  const rest = (1 - named.reduce((sum, tier) => sum + given[tier], 0)) / (TIERS.length - named.length)
  const { stuck = 0, follows = 0, newTask = 0 } = given

  return { tiers: Object.fromEntries(TIERS.map(tier => [tier, given[tier] ?? rest])), stuck, follows, newTask }
}

/** Drives the engine as the hooks do, for a session on Opus at medium with somebody there. */
export function conversation({ options = {}, tables = PROFILES.default.claude, ...facts } = {}) {
  const situation = { now: 0, ownModel: 'claude-opus-5-6', ownEffort: 'medium', isAttended: true, ...facts }
  const session = {
    state: FRESH,
    decision: undefined,
    situation,
    policy: { options: { ...DEFAULT_OPTIONS, ...options }, tables, situation },
    send(event) {
      const outcome = decide(session.state, event, session.policy)
      session.state = outcome.state
      session.decision = outcome.decision ?? session.decision

      return session
    },
    /** Sends a request and returns what it ran on, as `sonnet/low`. */
    request({ tokens = 50_000, readTokens = tokens } = {}) {
      session.send({ kind: 'step' })
      const route = routeOf(session.state, session.policy)
      const [model, effort] = [route.model ?? situation.ownModel, route.effort ?? situation.ownEffort]
      session.send({ kind: 'response', model, effort, tokens, readTokens })

      return `${/haiku|sonnet|opus|fable/.exec(model)?.[0] ?? model}/${effort}`
    },
    /** A whole turn. `judged` is a tier (sure), probabilities, or why there is no verdict. */
    turn(judged, extra = {}, usage = {}) {
      const given = TIERS.includes(judged) ? { [judged]: 1 } : judged
      session.send({ kind: 'prompt', verdict: typeof given === 'string' ? given : verdict(given), ...extra })
      const { reason } = session.decision
      const ran = session.request(usage)
      session.send({ kind: 'turnEnded' })
      situation.now += 1000

      return `${ran} ${reason}`
    },
    turns: (...judged) => judged.map(each => session.turn(each)),
    goCold() {
      situation.now += 2 * 3_600_000

      return session
    },
  }

  return session
}

/** A conversation that has had these turns. */
export function having(judged, setting) {
  const session = conversation(setting)
  session.turns(...judged)

  return session
}
