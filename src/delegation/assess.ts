import { isAbove, type Tier } from '../core/tiers'
import { chanceAtLeast, chanceAtMost, type Verdict } from '../core/verdict'
import { DOUBT_FROM } from '../judges/unsure'
import { ceilingOf } from '../routing/bounds'
import type { Policy } from '../routing/policy'
import { FRESH } from '../routing/state'
import { freshTier } from '../routing/tier-machine'
import { cut } from '../text/cut'
import { isReadOnlyAgent, tierOfAgent } from './agents'
import { MAX_BRIEF_CHARS } from './rate-brief'

/** `agent` is the subagent's type. */
export type Brief = { agent: string; description?: string; prompt: string }

export type StartReason =
  | 'search'
  | 'judged'
  | 'low confidence'
  | 'no answer'
  | 'sensitive work'
  | 'deep work'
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

/** As words of a sentence: `docs/plan.md` and `ReviewCard` ask for neither a plan nor a review. */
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
  const isLifted = assessment.tier && isAbove('standard', assessment.tier) && SENSITIVE.test(wordsOf(brief))

  return isLifted ? { tier: 'standard', reason: 'sensitive work' } : assessment
}

/** What a brief's type and words settle. Undefined when it takes a judge. */
export function assessByRule(brief: Brief, { situation }: Policy): Assessment | undefined {
  const tier = tierOfAgent(brief.agent)
  const isReadOnly = isReadOnlyAgent(brief.agent)
  if (tier && (isReadOnly || tier === 'deep')) return { tier, reason: 'tiered agent' }
  if (DEEP.test(wordsOf(brief))) return { tier: 'deep', reason: 'deep work' }
  if (tier) return withSensitiveFloor({ tier, reason: 'tiered agent' }, brief)
  if (isReadOnly) return { tier: 'quick', reason: 'search' }

  return situation.mode === 'plan' ? { tier: 'deep', reason: 'plan mode' } : undefined
}

/** Nobody watches a subagent's tier, so it takes less doubt to keep its model than to keep the main conversation's. */
export function assessByVerdict(brief: Brief, verdict: Verdict, policy: Policy): Assessment {
  const ceiling = ceilingOf(FRESH, policy)
  const tier = freshTier(verdict, policy, ceiling)
  const deep = chanceAtLeast(verdict, 'deep')
  if (tier && isAbove(tier, 'standard')) return { tier, reason: 'judged', confidence: deep }
  if (!tier || (deep >= DOUBT_FROM && isAbove(ceiling, 'standard')))
    return { reason: 'low confidence', confidence: deep }

  return withSensitiveFloor({ tier, reason: 'judged', confidence: chanceAtMost(verdict, tier) }, brief)
}
