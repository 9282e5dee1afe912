import { isAbove, type Tier } from '../core/tiers'
import { certainOf, chanceAtMost, chanceOfDeep, type Verdict } from '../core/verdict'
import { combine } from '../judges/combine'
import type { Brief } from '../judges/embedded/brief'
import { BRIEF_MOVES_DOWN_UNDER } from '../judges/embedded/judge'
import type { Answer } from '../judges/judge'
import { isIrreversible } from '../judges/risk'
import { ceilingOf, standingFloorOf } from '../routing/bounds'
import { needOf, TOLERANCES, toleranceOf } from '../routing/dial'
import type { Policy } from '../routing/policy'
import { FRESH } from '../routing/state'
import { isPinned } from '../routing/tier-machine'
import { cut } from '../text/cut'
import { isReadOnlyAgent, tierOfAgent } from './agents'
import { MAX_BRIEF_CHARS } from './rate-brief'

export type StartReason =
  | 'search'
  | 'judged'
  | 'low confidence'
  | 'no answer'
  | 'sensitive work'
  | 'deep work'
  | 'cannot be undone'
  | 'plan mode'
  | 'pinned'
  | 'tiered agent'
  | 'named'
  | 'not routed'
  | 'fork'
  | 'teammate'
  | 'workflow'
  | 'resumed'

/** With no `tier`, the subagent starts as it would have. */
export type Assessment = { tier?: Tier; reason: StartReason; confidence?: number }

const SENSITIVE = new RegExp(
  `(?<![a-z])(?:${[
    'o?auth[nz2]?|authenticat\\w*|authori[sz]\\w*|log-?ins?|sign-?in|sso|saml|jwts?|rbac|permissions|access control',
    'payments?|billing|refunds?|invoic\\w*|stripe|paypal',
    'migrations?|migrat(?:e|es|ing)|backfill\\w*',
    'concurren\\w*|race conditions?|data races?|deadlocks?|mutex\\w*|semaphores?|thread-safe\\w*|goroutines?',
    'secrets?|credentials?|passwords?|(?:api|private)[ _-]keys?|(?:en|de)crypt\\w*|cryptograph\\w*',
  ].join('|')})(?![a-z])`,
  'i',
)

/** Work that is too much for one of tiergear's cheaper agents. As words of a sentence:
 * `docs/plan.md` and `ReviewCard` ask for neither a plan nor a review. */
const DEEP = new RegExp(
  `(?<![\\w/.\`])(?:${[
    'plan|planner|planning|architect|architecture|redesign|design (?:a|an|the|how)|trade-?offs?',
    'audit(?:s|or|ing)?|review(?:er|ing)?|critique|threat model\\w*|vulnerabilit(?:y|ies)',
    'outage|post-?mortem|data loss|(?:in|on|to|against) prod(?:uction)?',
    '(?:prod|production|live) (?:data|database|db|cluster|servers?|traffic|incident|deploy\\w*)',
  ].join('|')})(?![\\w/\`]|\\.\\w)`,
  'i',
)

function wordsOf({ agent, description = '', prompt }: Brief): string {
  return cut(`${agent}\n${description}\n${prompt}`, MAX_BRIEF_CHARS)
}

function withSensitiveFloor(assessment: Assessment, brief: Brief): Assessment {
  const isLifted = assessment.tier && isAbove('deep', assessment.tier) && SENSITIVE.test(wordsOf(brief))

  return isLifted ? { tier: 'standard', reason: 'sensitive work' } : assessment
}

/** What a brief's type and words settle. Undefined when it takes a judge. */
export function assessByRule(brief: Brief, { situation }: Policy): Assessment | undefined {
  const tier = tierOfAgent(brief.agent)
  const isReadOnly = isReadOnlyAgent(brief.agent)
  if (tier && (isReadOnly || tier === 'deep')) return { tier, reason: 'tiered agent' }
  if (isReadOnly) return undefined
  if (brief.agent === 'Plan' || (tier && DEEP.test(wordsOf(brief)))) return { tier: 'deep', reason: 'deep work' }
  if (tier) return withSensitiveFloor({ tier, reason: 'tiered agent' }, brief)
  if (isIrreversible(brief.prompt)) return { reason: 'cannot be undone' }

  return situation.mode === 'plan' ? { tier: 'deep', reason: 'plan mode' } : undefined
}

/** Nobody watches a subagent's tier, so it takes less doubt to keep its model than to keep the main conversation's. */
export function assessByVerdict(brief: Brief, verdict: Verdict, policy: Policy): Assessment {
  const tolerance = toleranceOf(FRESH, policy) ?? TOLERANCES.balanced
  const mustMove = isAbove('deep', ceilingOf(FRESH, policy))
  const { tier, isInDoubt } = needOf(verdict.tiers, { ...tolerance, deep: BRIEF_MOVES_DOWN_UNDER })
  const deep = chanceOfDeep(verdict.tiers)
  if (isAbove(tier, 'standard')) return { tier, reason: 'judged', confidence: deep }
  if (isInDoubt && !mustMove) return { reason: 'low confidence', confidence: deep }
  if (isReadOnlyAgent(brief.agent)) return { tier: 'quick', reason: 'search', confidence: 1 - deep }

  return withSensitiveFloor({ tier, reason: 'judged', confidence: chanceAtMost(verdict, tier) }, brief)
}

/** From a brief to the tier that its subagent starts on. `ask` is called only when it takes a judge. */
export async function assessBrief(brief: Brief, policy: Policy, ask: () => Promise<Answer>): Promise<Assessment> {
  const byRule = assessByRule(brief, policy)
  if (byRule) return byRule
  if (isPinned(FRESH, policy)) return { tier: standingFloorOf(FRESH, policy), reason: 'pinned' }
  const answer = await ask()
  if (answer.kind === 'verdict') return assessByVerdict(brief, answer.verdict, policy)

  // Few searches are deep.
  if (isReadOnlyAgent(brief.agent)) return { tier: 'quick', reason: 'search' }

  return { reason: answer.kind === 'failed' ? 'no answer' : 'low confidence' }
}

export const mayMoveDown = ({ tiers }: Verdict): boolean => chanceOfDeep(tiers) < BRIEF_MOVES_DOWN_UNDER

/** A second opinion could let it move down. */
export const isBriefInDoubt = (own: Verdict | undefined): boolean =>
  !own || (!mayMoveDown(own) && mayMoveDown(combine(own, certainOf('quick'))))
