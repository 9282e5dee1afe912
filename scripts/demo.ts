// Plays a short conversation through the real Claude Code, offline, with and without tiergear, and prints both bills.

import { dollars } from '../src/costs/wording'
import { plural, thousands } from '../src/text/counts'
import type { ApiRequest } from '../test/rig/api'
import { ALLOW_TOOLS, startHeadless } from '../test/rig/headless'
import { createWorld } from '../test/rig/world'

const CONVERSATION = [
  { prompt: 'Design a rate limiter that stays correct across three regions during a network partition', steps: 6 },
  { prompt: 'run the tests', steps: 3 },
  { prompt: 'commit and push', steps: 8 },
  {
    prompt: 'Two requests got past the limit under load, and two fixes have not helped. Find the race condition',
    steps: 4,
  },
  { prompt: 'fix the typo in the README', steps: 2 },
]

const isBridge = ({ body }: ApiRequest): boolean => body.max_tokens === 1

/** Each turn's first request, and what Claude Code says that the turn cost. */
async function played(isBare: boolean): Promise<{ first?: ApiRequest; bridges: number; cost: number }[]> {
  const world = await createWorld({ isBare, options: { judge: 'embedded' } })
  let left = 0
  const work = { tools: [{ name: 'Bash', input: { command: "printf '%08000d' 0" } }], usage: { output_tokens: 600 } }
  world.api.script = request => (!isBridge(request) && left-- > 0 ? work : undefined)
  try {
    const session = startHeadless(world, ALLOW_TOOLS)
    const turns = []
    let spent = 0
    for (const { prompt, steps } of CONVERSATION) {
      const before = world.main().length
      left = steps
      const total: number = (await session.say(prompt)).total_cost_usd
      const requests = world.main().slice(before)
      turns.push({
        first: requests.find(each => !isBridge(each)),
        bridges: requests.filter(isBridge).length,
        cost: total - spent,
      })
      spent = total
    }
    await session.end()

    return turns
  } finally {
    await world.close()
  }
}

const [routed, bare] = await Promise.all([played(false), played(true)])
console.log('Claude Code on Opus at medium effort, against a stand-in for the API that keeps a prompt cache.\n')
for (const [index, { first, bridges, cost }] of routed.entries()) {
  const cached = Number(first?.usage?.cache_read_input_tokens)
  const read = `${cached ? `reads ${thousands(cached)} tokens from its cache` : 'starts a cache'}${bridges ? ` after ${plural(bridges, 'bridge')}` : ''}`
  console.log(
    `> ${CONVERSATION[index]?.prompt}\n  ${first?.route} ${read}: ${dollars(cost)} against ${dollars(bare[index]?.cost ?? 0)}\n`,
  )
}
const [paid = 0, own = 0] = [routed, bare].map(turns => turns.reduce((sum, { cost }) => sum + cost, 0))
console.log(`Claude Code's own totals: ${dollars(paid)} with tiergear, ${dollars(own)} without.`)
