import { embeddedJudge, rateBrief } from '../judges/embedded/judge'
import { Conversation, newConversationState } from './conversation'
import { consulting, promptOf } from './prompt'
import { Turn } from './turn'

/** Decides a made-up turn, so that the weights are decoded and the patterns compiled before anybody is waiting. */
export async function warmUp({ setup, facts }: Conversation): Promise<void> {
  const scratch = new Conversation({ rules: setup.rules, clock: setup.clock }, newConversationState({ ...facts }))
  const turn = new Turn(scratch, promptOf('Fix the failing test and delete the old branch', { isTyped: true }, scratch))
  await turn.decide(consulting(embeddedJudge))
  turn.plan({ model: facts.ownModel })
  turn.end('Done.')
  rateBrief({ agent: 'Explore', prompt: turn.prompt.text })
}
