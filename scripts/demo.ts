// Plays a short conversation through the real Claude Code, offline, and prints what each request was sent with.
import { startHeadless } from '../test/rig/headless'
import { createWorld } from '../test/rig/world'

const CONVERSATION = [
  'what does git stash do?',
  'Design a rate limiter that stays correct across three regions during a network partition',
  'yes, do it',
  'fix the typo in the README',
  'commit and push',
]

const world = await createWorld({ options: { judge: 'embedded' } })
try {
  const session = startHeadless(world)
  for (const prompt of CONVERSATION) await session.say(prompt)
  await session.end()
  const decisions = world.log(session.id).filter(line => line.type === 'decision')
  console.log('Claude Code on Opus at medium effort, with tiergear, against a stand-in for the API:\n')
  for (const [index, { model, effort }] of world.main().entries()) {
    const { tier = 'unset', reason } = decisions[index] ?? {}
    console.log(`> ${CONVERSATION[index]}\n  sent ${model}, effort ${effort}   ${tier}: ${reason}\n`)
  }
} finally {
  await world.close()
}
