import type { Alias, ModelName, ShortName } from '../core/models'
import type { Requirement, Route } from '../core/routes'
import type { Tier } from '../core/tiers'
import type { Odds } from '../core/verdict'
import type { Reason } from './events'
import type { Dial } from './options'
import type { Policy } from './policy'

/** Where the last resolution left the work: its route, and the bound that set the tier, if one did. */
export type Standing = Route & { bound?: Reason }

/** Lasts until `/clear`. */
export type SessionScope = {
  isManual?: boolean
  /** Chosen with `/tiergear`, in place of the `savings` option. */
  dial?: Dial
  /** Named with `/tiergear`, for every turn. */
  model?: Alias
  ceiling?: Tier
  /** A request has gone out, so there is a cache to lose. */
  hasSent?: boolean
  /** The tier machine's tier. Absent until something decides one. */
  tier?: Tier
  /** Easier prompts in a row. */
  streak: number
  /** Set by the user or by a launch. */
  floor?: Tier
  /** Present in a session that `launch` or `orca-spawn` started. */
  launch?: { ceiling?: Tier }
  /** `tier` is the user's pick, until the judge moves it. One made while planning overrides plan mode's floor. */
  pick?: { isOverPlan: boolean }
  /** Offered models that the user turned down. */
  declined: ShortName[]
  /** A routed model refused a request, so the next prompt goes to the own model. */
  isAfterRefusal?: boolean
  standing: Standing
}

/** Lasts until the judge sees a new task, at most. */
export type TaskScope = {
  /** The automatic floor, one step under the first decision. */
  floor?: Tier
  /** The user's own model and effort stand while the tier is no higher than `upTo`, which the next request sets. */
  choice?: { upTo?: Tier }
  /** A model above the session's own that the user accepted. */
  accepted?: ModelName
  /** What the user did by hand. A cold cache does not undo it. */
  touched?: 'pick' | 'change'
  /** The user has typed no prompt since choosing by hand. The choice holds for the next one, new task or not. */
  isChosenAhead?: boolean
  /** The work in hand may be deep, or nothing is known of it. */
  needsOwn?: boolean
  /** The work in hand cannot be undone. */
  isIrreversible?: boolean
  /** `loan` is the tier lent to a stuck session. `isAtDeep` is a first signal there, and `isFailing` lasts until a check passes. */
  stuck?: { loan?: Tier; isAtDeep?: boolean; isFailing?: boolean }
  requirement?: Requirement
}

/** Lasts from a prompt to its last response. */
export type TurnScope = {
  /** A prompt opened the turn. `odds` is what the judge made of it, if anything. */
  isJudged?: boolean
  odds?: Odds
  /** A `[model]` marker's model. */
  model?: Alias
  /** A `[tier]` marker's tier. Once its work is stuck, that is a loan and no longer the user's word. */
  marker?: { tier: Tier; isLoan?: boolean }
  /** Why the turn runs as it would without tiergear. */
  untouched?: Reason
  standing?: Standing
}

/** One conversation's routing. Plain JSON, and only `decide()` makes a new one. */
export type RoutingState = { session: SessionScope; task: TaskScope; turn: TurnScope }

export const FRESH: RoutingState = { session: { streak: 0, declined: [], standing: {} }, task: {}, turn: {} }

export type Changes = { [Scope in keyof RoutingState]?: Partial<RoutingState[Scope]> }

export function changed({ session, task, turn }: RoutingState, changes: Changes): RoutingState {
  return {
    session: { ...session, ...changes.session },
    task: { ...task, ...changes.task },
    turn: { ...turn, ...changes.turn },
  }
}

export const standingOf = ({ session, turn }: RoutingState): Standing => turn.standing ?? session.standing

export const heldModelOf = (state: RoutingState, { situation }: Policy): ModelName =>
  standingOf(state).model ?? situation.ownModel

/** Table A applies as it stands: by option, or because no request has gone out and the user has named no model. */
export function followsTable({ session, task }: RoutingState, { options }: Policy): boolean {
  return options.switchModelMidSession || (!session.hasSent && task.touched !== 'change')
}
