import { byHand } from '../../src/conversation/by-hand'
import { Conversation, newConversationState } from '../../src/conversation/conversation'
import { Turn } from '../../src/conversation/turn'
import { pairOf } from '../../src/core/routes'
import { PROFILES } from '../../src/core/tables'
import { TIERS } from '../../src/core/tiers'
import { readableOn } from '../../src/costs/cache'
import { withCompaction } from '../../src/costs/ledger'
import { NO_TOKENS } from '../../src/costs/tokens'
import { idOf } from '../../src/routing/account'
import { DEFAULT_OPTIONS } from '../../src/routing/options'

/** A verdict with the given tier probabilities and flags; the tiers left out share what remains. */
export function verdict(given) {
  const named = TIERS.filter(tier => tier in given)
  const rest = (1 - named.reduce((sum, tier) => sum + given[tier], 0)) / (TIERS.length - named.length)
  const { stuck = 0, follows = 0, newTask = 0 } = given

  return { tiers: Object.fromEntries(TIERS.map(tier => [tier, given[tier] ?? rest])), stuck, follows, newTask }
}

const BY_HAND = ['pick', 'floor', 'manual', 'auto', 'manualChange', 'offerAnswered', 'dial', 'model', 'ceiling']

function answerOf(judged) {
  if (judged === 'abstained') return { kind: 'abstained', judge: 'embedded' }
  if (judged === 'failed' || judged === 'skipped') return { kind: 'failed', judge: 'jev', reason: 'is down' }
  const given = TIERS.includes(judged) ? { [judged]: 1 } : judged

  return { kind: 'verdict', judge: 'jev', verdict: given.tiers ? given : verdict(given) }
}

/** A `Conversation` on Opus at medium with somebody at the terminal, a scripted judge and a cache of one hour.
 * It is `careful` unless the options say otherwise, since that shows the tier machine and the bounds with no price in the way. */
export function conversation({ options = {}, tables = PROFILES.default.claude, project, ...given } = {}) {
  const facts = { ownModel: 'claude-opus-5-6', ownEffort: 'medium', isAttended: true, maySpeak: true, ...given }
  const rules = { options: { ...DEFAULT_OPTIONS, savings: 'careful', ...options }, tables, project }
  const live = new Conversation({ rules, clock: () => session.now }, newConversationState(facts))
  let turn = new Turn(live, { text: '', isTyped: false })
  const session = {
    now: 0,
    live,
    facts,
    get state() {
      return live.routing
    },
    get policy() {
      return live.policy
    },
    get decision() {
      return live.state.decision
    },
    send(event) {
      if (BY_HAND.includes(event.kind)) byHand(live, event, turn)
      else live.apply(event)

      return session
    },
    /** Starts a turn. `judged` is a tier (sure), probabilities, or why there is no verdict. */
    prompt(judged, { requirement, ...prompt } = {}) {
      turn = new Turn(live, { text: 'Some work.', isTyped: true, ...prompt })
      turn.take(turn.inquiry && { answer: answerOf(judged), calls: [] }, requirement)

      return session
    },
    /** Sends a request and returns what it ran on, as `sonnet/low`. With a `fault`, a routed one fails first. */
    request({ tokens = given.contextTokens ?? 50_000, readTokens, fault, stopReason, toolUses = [] } = {}) {
      if (!turn.prompt.text && !turn.sent) turn.take(undefined)
      const own = { model: facts.ownModel, effort: facts.ownEffort }
      const first = turn.plan(own)
      const planned = first.pause ? turn.plan(own) : first
      const plan = fault && planned.isRouted ? turn.fallBack(planned) : planned
      if (plan !== planned) turn.blame(planned, fault)
      const cacheRead = readTokens ?? readableOn(live.caches, plan.sent, tokens, session.now)
      const used = { ...NO_TOKENS, cacheRead, write1h: tokens - cacheRead }
      turn.answered(plan, { model: idOf(plan.sent.model, facts), tokens: used, toolUses, stopReason })

      return pairOf(plan.sent)
    },
    ran: report => turn.toolRan(report),
    end(reply = 'Done.') {
      turn.end(reply)
      turn = new Turn(live, { text: '', isTyped: false })
      session.now += 1000

      return session
    },
    /** A whole turn, as its route and its reason. */
    turn(judged, extra = {}, usage = {}) {
      const { reason } = session.prompt(judged, extra).decision
      const ran = session.request(usage)
      session.end(usage.reply)

      return `${ran} ${reason}`
    },
    turns: (...judged) => judged.map(each => session.turn(each)),
    goCold() {
      session.now += 2 * 3_600_000

      return session
    },
    compact() {
      live.book(withCompaction)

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
