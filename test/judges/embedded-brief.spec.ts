import fc from 'fast-check'
import { expect, it } from 'vitest'
import { chanceAtLeast, topTier } from '../../src/core/verdict'
import { BRIEF_MOVES_DOWN_UNDER, rateBrief } from '../../src/judges/embedded/judge'

const SEARCH = {
  agent: 'Explore',
  description: 'Find the retry settings',
  prompt: 'Find where the HTTP client sets its retry count. Return the file paths and line numbers.',
}
const REVIEW = {
  agent: 'general-purpose',
  description: 'Correctness review of the lock manager',
  prompt: `You are reviewing the new lock manager on this branch for correctness. Read the whole diff and every caller.

Look for race conditions, deadlocks, lost updates and silent failures, above all when a lease expires in mid-write.
Think carefully about each edge case, and check that the design still holds when two nodes disagree about the leader.

For each bug, give its severity, a concrete scenario in which it fails, and a fix. Be thorough and critical.`,
}
const deepOf = brief => chanceAtLeast(rateBrief(brief), 'deep')

it('moves a search down, and takes it for easy', () => {
  expect(deepOf(SEARCH)).toBeLessThan(BRIEF_MOVES_DOWN_UNDER)
  expect(['trivial', 'quick']).toContain(topTier(rateBrief(SEARCH).tiers))
})

it.each(['general-purpose', 'Explore'])('keeps a hunt for subtle bugs where it is, as %s', agent => {
  expect(deepOf({ ...REVIEW, agent })).toBeGreaterThan(BRIEF_MOVES_DOWN_UNDER)
})

it('reads the description', () => {
  expect(deepOf({ ...REVIEW, description: 'List files' })).toBeLessThan(deepOf(REVIEW))
})

it.each(['', 'Dağıtık bir hız sınırlayıcı tasarla ve yarış koşullarını analiz et'])('abstains on %j', prompt => {
  expect(rateBrief({ ...SEARCH, prompt })).toBeUndefined()
})

it('gives probabilities for any readable brief', () => {
  const text = fc.string({ unit: 'binary' })

  fc.assert(
    fc.property(text, fc.option(text, { nil: undefined }), fc.nat(300), (agent, description, times) => {
      const verdict = rateBrief({ agent, description, prompt: REVIEW.prompt.repeat(times + 1) })

      expect(chanceAtLeast(verdict, 'trivial')).toBeCloseTo(1)
    }),
  )
})
