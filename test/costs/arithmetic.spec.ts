import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { modelOf } from '../../src/core/models'
import { isLosing, MAIN_LOOP, NEW_LEDGER, withCompaction, withOverhead, withRequest } from '../../src/costs/ledger'
import { reconciled } from '../../src/costs/reconcile'
import { NO_TOKENS, priceOf, promptSize } from '../../src/costs/tokens'
import { NO_TOTALS, savingOf } from '../../src/costs/totals'
import { imagine, NEW_TWIN } from '../../src/costs/twin'
import { dollars, EQUAL_TOKENS, savingsLines } from '../../src/costs/wording'

const MINUTE = 60_000

/** Books `[minute, model, read, written, effort]` requests for a session whose own model is Opus at medium. */
function booked(requests, start = { ...NEW_LEDGER, expected: 0 }) {
  return requests.reduce((ledger, [minute, model, cacheRead, write1h, effort = 'medium']) => {
    const request = { at: minute * MINUTE, model, effort, tokens: { ...NO_TOKENS, cacheRead, write1h } }

    return withRequest(ledger, MAIN_LOOP, request, { model: 'opus', effort: 'medium' })
  }, start)
}

describe('prices', () => {
  it.each([
    ['claude-3-5-haiku-20241022', 'Haiku 3.5'],
    ['claude-sonnet-4-20250514', 'Sonnet 4'],
    ['us.anthropic.claude-opus-4-5-20251101-v1:0', 'Opus 4.5'],
    ['claude-opus-5-6[1m]', 'Opus 5.6'],
    ['claude-opus-9', undefined],
    ['claude-3-opus-20240229', undefined],
    ['gpt-6-luna', undefined],
  ])('reads %s as %s', (id, name) => expect(modelOf(id)?.name).toBe(name))

  it('charges Haiku five times as much past 100,000 tokens of prompt', () => {
    expect(priceOf('haiku', { ...NO_TOKENS, input: 100_000 })).toBeCloseTo(0.01)
    expect(priceOf('haiku', { ...NO_TOKENS, input: 100_000, cacheRead: 1 })).toBeCloseTo(0.05)
  })
})

describe('a session against its own model', () => {
  it('counts a switch on a warm cache as a loss, and names the rebuild', () => {
    const { totals } = booked([
      [0, 'opus', 0, 100_000],
      [1, 'sonnet', 0, 100_000],
    ])
    expect(savingOf(totals)).toBeCloseTo(0.02 - 0.4)
    expect(totals.rebuilds).toBeCloseTo(0.39)
    expect(isLosing(totals)).toBe(true)
  })

  it('invents no loss for a switch after the cache has expired', () => {
    const { totals } = booked([
      [0, 'opus', 0, 100_000],
      [61, 'sonnet', 0, 100_000],
    ])
    expect(savingOf(totals)).toBeCloseTo(0.4)
    expect(totals.rebuilds).toBe(0)
  })

  it('does not blame routing for a miss that any model would have had', () => {
    const { totals } = booked([
      [0, 'sonnet', 0, 100_000],
      [1, 'sonnet', 10_000, 91_000],
    ])
    expect(totals.rebuilds).toBe(0)
    expect(totals.routed).toBeCloseTo(totals.own / 2)
  })

  it('blames routing for a miss that came with its change of effort', () => {
    const { totals } = booked([
      [0, 'opus', 0, 100_000],
      [1, 'opus', 0, 100_000, 'low'],
    ])
    expect(savingOf(totals)).toBeCloseTo(0.02 - 0.8)
  })

  it('starts both sides cold after a compaction', () => {
    const { totals } = booked([[1, 'sonnet', 0, 30_000]], withCompaction(booked([[0, 'opus', 0, 20_000]])))
    expect(totals.rebuilds).toBe(0)
  })

  it('leaves a model with no price out, and says so', () => {
    const { totals } = booked([[0, 'claude-sonnet-9', 0, 1000]])
    expect(totals).toEqual({ ...NO_TOTALS, unpriced: 1 })
    expect(savingsLines(totals)).toEqual([expect.stringContaining('unknown')])
  })

  it("counts a judge's call against the saving", () => {
    expect(savingOf(withOverhead(NEW_LEDGER, 0.01, 'routing').totals)).toBe(-0.01)
  })

  it('keeps the main cache however many subagents come and go', () => {
    let ledger = booked([[0, 'opus', 0, 1000]])
    const request = { at: 0, model: 'haiku', tokens: NO_TOKENS }
    for (let agent = 0; agent < 200; agent++) ledger = withRequest(ledger, `a${agent}`, request, request)
    expect(Object.keys(ledger.subagents).length).toBeLessThan(50)
    expect(ledger.main.real.entries).toHaveProperty('opus')
  })
})

describe("the host's total", () => {
  const routed = booked([[0, 'sonnet', 0, 100_000]])
  const [side, inTurn] = [
    { kind: 'side', sideModel: 'opus' },
    { kind: 'turn', ownModel: 'opus' },
  ]

  it('charges routing with the cache miss of a side request, once', () => {
    const first = reconciled(routed, 0.4 + 0.9, side)
    expect(first.totals.side).toBeCloseTo(0.78)
    expect(first.totals.routed).toBeCloseTo(1.3)
    expect(reconciled(first, 1.3 + 0.5, side).totals.side).toBeCloseTo(0.78)
  })

  it("does not take what a turn's own requests brought, such as an advisor, for routing's doing", () => {
    expect(savingOf(reconciled(routed, 0.4 + 0.9, inTurn).totals)).toBeCloseTo(savingOf(routed.totals))
  })

  it('puts a surcharge on every request on both sides in proportion', () => {
    expect(savingOf(reconciled(routed, 0.44, inTurn).totals)).toBeCloseTo(savingOf(routed.totals) * 1.1)
  })

  it('puts a small unexplained cost on both sides', () => {
    expect(savingOf(reconciled(routed, 0.41, side).totals)).toBeCloseTo(savingOf(routed.totals))
  })

  it('charges nothing while the session is on its own model', () => {
    expect(savingOf(reconciled(booked([[0, 'opus', 0, 100_000]]), 5, side).totals)).toBe(0)
  })

  it('takes what a resumed session had already cost as its starting point', () => {
    expect(reconciled(NEW_LEDGER, 12, side)).toEqual({ ...NEW_LEDGER, expected: 12 })
  })
})

describe('for any run of requests', () => {
  const [size, model] = [fc.nat(300_000), fc.constantFrom('haiku', 'sonnet', 'opus', 'claude-opus-4-6')]
  const tokens = fc.record({ input: size, output: size, cacheRead: size, write5m: size, write1h: size })
  const effort = fc.constantFrom('low', 'high', undefined)
  const steps = fc.array(fc.record({ pause: fc.nat(90 * MINUTE), model, effort, tokens, target: model }))

  function imagined(run, targetOf) {
    let [twin, at] = [NEW_TWIN, 0]

    return run.map(step => {
      at += step.pause
      const result = imagine(twin, { ...step, at }, targetOf(step))
      twin = result.twin

      return result.tokens
    })
  }

  it('holds the token counts equal', () => {
    fc.assert(
      fc.property(steps, run => {
        const other = imagined(run, ({ target }) => ({ model: target }))
        expect(other.map(each => [promptSize(each), each.output])).toEqual(
          run.map(({ tokens }) => [promptSize(tokens), tokens.output]),
        )
        expect(other.flatMap(Object.values).every(count => count >= 0)).toBe(true)
      }),
    )
  })

  it('finds no difference when nothing was routed', () => {
    fc.assert(fc.property(steps, run => void expect(imagined(run, step => step)).toEqual(run.map(step => step.tokens))))
  })
})

describe('wording', () => {
  it('keeps small amounts and signs visible', () => {
    expect([1234.5, 0.034, 0.0007, 0, -0.4].map(dollars)).toEqual(['$1,234.50', '$0.034', '$0.0007', '$0.00', '-$0.40'])
  })

  it('gives a loss as a loss, with the caveat', () => {
    expect(savingsLines({ ...NO_TOTALS, requests: 2, own: 1, routed: 1.5, rebuilds: 0.7 })).toEqual([
      'Lost $0.50 (50%), $1.50 against $1.00 on your own model.',
      'That includes $0.70 of cache rebuilds and bridges.',
      EQUAL_TOKENS,
    ])
  })

  it('claims nothing in shadow mode', () => {
    expect(savingsLines({ ...NO_TOTALS, requests: 1, own: 1 }, true)).toEqual([
      expect.stringContaining('nothing is saved'),
    ])
  })
})
