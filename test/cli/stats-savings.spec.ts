import { expect, it } from 'vitest'
import { NO_TOTALS } from '../../src/costs/totals'
import { EQUAL_TOKENS } from '../../src/costs/wording'
import { useCli } from '../rig/cli'
import { testWorld } from '../rig/test-world'

const tiergear = useCli()
const NOW = Date.now()
const ago = days => NOW - days * 86_400_000

/** After `turns` turns that each cost 2 on the own model and `routed` with tiergear. */
function line(at, since, turns, routed = 1) {
  const after = count => ({ ...NO_TOTALS, requests: count, own: 2 * count, routed: routed * count })

  return JSON.stringify({ type: 'savings', at: ago(at), since: ago(since), totals: after(turns), added: after(1) })
}

async function stats(logs, args = []) {
  const world = await testWorld()
  for (const [at, lines] of logs.entries())
    world.write(`home/.local/state/tiergear/decisions/${at}.jsonl`, lines.join('\n'))

  return (await tiergear(world, ['stats', ...args])).stdout
}

const savingIn = async logs => JSON.parse(await stats(logs, ['--json'])).savings.saving

it('counts a session whole though its log has dropped the first lines', async () => {
  expect(await savingIn([[line(1, 2, 799), line(1, 2, 800)]])).toBe(800)
})

it('counts only the part of an older session that falls in the period', async () => {
  expect(await savingIn([[line(9, 10, 5), line(2, 10, 6), line(1, 10, 7)]])).toBe(2)
})

it('nets losses against savings, and says how many sessions lost', async () => {
  const text = await stats([[line(1, 1, 1)], [line(1, 1, 1, 5)], ['{"type":"savings","at":1,"totals":7}']])
  expect(text).toContain('Savings: lost $2.00 (50%)')
  expect(text).toContain('Routing cost more in 1 of 2 sessions.')
  expect(text).toContain(EQUAL_TOKENS)
})
