import { Conversation, type Facts, newConversationState } from '../src/conversation/conversation'
import { consulting, promptOf } from '../src/conversation/prompt'
import { Turn } from '../src/conversation/turn'
import { valueAt } from '../src/core/json'
import type { Alias } from '../src/core/models'
import type { Tier } from '../src/core/tiers'
import { isAllowed, isThinkingOffIn, pinnedFor } from '../src/host/limits'
import { aliasesIn, hostLimitsOf } from '../src/host/settings'
import type { Answer, Judge } from '../src/judges/judge'
import type { DecisionLine } from '../src/records/log'
import type { Decision } from '../src/routing/events'
import type { Policy, Rules } from '../src/routing/policy'
import { claudeSettings } from './claude-settings'
import { rulesFor } from './project-rules'

export type FirstPrompt = {
  decision: Decision
  /** The tier that the marker or the judge gave, before any floor of the project's. */
  ratedTier?: Tier
  /** Absent when no judge had to be asked. */
  answer?: Answer
  policy: Policy
  /** The decision as a session would log it. */
  line: DecisionLine
  /** Whether, in a session, `auto` would go on to ask Haiku. */
  isWorthAsking: () => boolean
}

/** Claude Code's default, and then what stands in for it where the settings do not allow it. */
const OWN_MODELS: readonly Alias[] = ['opus', 'sonnet', 'fable', 'haiku']

/** A new session in `folder` that somebody is watching, within Claude Code's settings. */
function factsIn(folder: string): Facts {
  const host = claudeSettings(folder)
  const limits = hostLimitsOf(host, isThinkingOffIn(host.merged, host.env.MAX_THINKING_TOKENS))

  return {
    ownModel: OWN_MODELS.find(model => isAllowed(limits, model) || pinnedFor(limits, model)) ?? 'opus',
    isAttended: true,
    mode: valueAt(host.merged, 'permissions', 'defaultMode') === 'auto' ? 'auto' : undefined,
    limits,
    aliases: aliasesIn(host.env),
  }
}

/** What the plugin decides for the first prompt of a session in `folder`. Tickets are not read. */
export async function decideFirstPrompt(
  typed: string,
  judge: Judge,
  rules: Omit<Rules, 'project'>,
  folder = process.cwd(),
): Promise<FirstPrompt> {
  const { project, requirement } = rulesFor(typed, folder)
  const setup = { rules: { ...rules, project }, clock: Date.now }
  const conversation = new Conversation(setup, newConversationState(factsIn(folder)))
  const turn = new Turn(conversation, promptOf(typed, { isTyped: true }, conversation))
  const { inquiry } = turn
  const decision = await turn.decide(consulting(judge), requirement)
  if (!decision) throw new Error('the prompt was not decided')
  const ratedTier = turn.prompt.marker ?? conversation.routing.session.tier
  const { answer } = turn
  const isWorthAsking = (): boolean =>
    inquiry?.isWorthAsking(answer?.kind === 'verdict' ? answer.verdict : undefined) ?? false
  const line = {
    ...conversation.lineFor(decision, 'judge'),
    failure: answer?.kind === 'failed' ? answer.reason : undefined,
  }

  return { decision, ratedTier, answer, policy: conversation.policy, line, isWorthAsking }
}
