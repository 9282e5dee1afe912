import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { strengthOf } from '../../src/core/models'
import { isHigher, pairOf, type Requirement, type Sent } from '../../src/core/routes'
import { PROFILES } from '../../src/core/tables'
import { EFFORTS, effortRank, isAbove, TIERS } from '../../src/core/tiers'
import { certainOf } from '../../src/core/verdict'
import { NO_CACHES } from '../../src/costs/cache'
import {
  type Assessment,
  assessBrief,
  assessByRule,
  assessByVerdict,
  isBriefInDoubt,
} from '../../src/delegation/assess'
import { type Course, escalated, policyForSubagents, startCourse } from '../../src/delegation/course'
import { briefJudge } from '../../src/delegation/rate-brief'
import { DEFAULT_OPTIONS, DIALS, type RoutingOptions } from '../../src/routing/options'
import type { Policy, Situation } from '../../src/routing/policy'
import { changed, FRESH } from '../../src/routing/state'
import { verdict } from '../routing/conversation'

const OPUS: Sent = { model: 'claude-opus-5-6', effort: 'medium' }

function policyOn(own: Sent, options: Partial<RoutingOptions> = {}, situation: Partial<Situation> = {}): Policy {
  return {
    options: { ...DEFAULT_OPTIONS, ...options },
    tables: PROFILES.default.claude,
    situation: {
      now: 0,
      ownModel: own.model,
      ownEffort: own.effort,
      isAttended: true,
      caches: NO_CACHES,
      ...situation,
    },
  }
}

function start(assessment: Assessment, policy = policyOn(OPUS), requirement?: Requirement): Course {
  const own = { model: policy.situation.ownModel, effort: policy.situation.ownEffort }

  return startCourse({ agent: 'general-purpose', assessment, own, requirement }, policyForSubagents(FRESH, policy))
}

/** The start, then where each of eight escalations leaves it. */
function climb(from: Course, policy: Policy): Course[] {
  const courses = [from]
  for (let step = 0; step < 8; step++)
    courses.push(escalated(courses.at(-1) ?? from, policyForSubagents(FRESH, policy)))

  return courses
}

const routesOf = (courses: Course[]) => [...new Set(courses.map(({ sent }) => pairOf(sent)))]
const SEARCH: Assessment = { tier: 'quick', reason: 'search' }
const TRIVIAL: Assessment = { tier: 'trivial', reason: 'judged' }

describe('what a brief settles without a judge', () => {
  const reasonOf = (prompt: string, agent = 'general-purpose') =>
    assessByRule({ agent, prompt }, policyOn(OPUS))?.reason

  it.each(['Plan the move to the new queue.', 'REVIEW the diff.', 'Audit the handlers'])(
    'takes "%s" for more than a worker can do',
    prompt => {
      expect([reasonOf(prompt, 'tiergear:builder'), reasonOf(prompt)]).toEqual(['deep work', undefined])
    },
  )

  it.each(['Run the script against production.', 'Delete the old rows from the production database.'])(
    'does not move "%s" down',
    prompt => {
      expect(assessByRule({ agent: 'general-purpose', prompt }, policyOn(OPUS))).toEqual({ reason: 'cannot be undone' })
    },
  )

  it.each(['Fix the link in docs/plan.md.', 'Rename ReviewCard.', 'Add a preview pane.', 'Rename `plan` to `tier`.'])(
    'leaves "%s" to the judge',
    prompt => {
      expect(reasonOf(prompt)).toBeUndefined()
    },
  )

  it('keeps all but a search deep in plan mode', () => {
    const policy = policyOn(OPUS, {}, { mode: 'plan' })

    expect(assessByRule({ agent: 'general-purpose', prompt: 'Go.' }, policy)?.tier).toBe('deep')
    expect(pairOf(start(SEARCH, policy).sent)).toBe('haiku/medium')
  })
})

describe('a verdict on a brief', () => {
  const tierOf = (prompt: string) =>
    assessByVerdict({ agent: 'general-purpose', prompt }, certainOf('trivial'), policyOn(OPUS)).tier

  it.each(['src/auth/login.ts', 'the payment form', 'the last migration', 'the mutex', 'DB_PASSWORD'])(
    'is lifted to standard by %s',
    subject => {
      expect(tierOf(`Fix a typo in ${subject}.`)).toBe('standard')
    },
  )

  it('moves a search down only if it is unlikely to be deep', () => {
    const assessed = deep =>
      assessByVerdict({ agent: 'Explore', prompt: 'Look.' }, verdict({ deep, max: 0 }), policyOn(OPUS))

    expect([assessed(0.05).reason, assessed(0.3).tier]).toEqual(['search', undefined])
  })

  it.each([
    ['careful', 'sonnet/low sonnet/medium sonnet/medium'],
    ['balanced', 'haiku/medium sonnet/medium sonnet/medium'],
    ['frugal', 'haiku/medium haiku/medium sonnet/medium'],
  ])('starts quick, standard and sensitive work by the dial: %s', (savings, routes) => {
    const assessments = [
      { tier: 'quick', reason: 'judged' },
      { tier: 'standard', reason: 'judged' },
      { tier: 'standard', reason: 'sensitive work' },
    ]

    expect(assessments.map(each => pairOf(start(each, policyOn(OPUS, { savings })).sent)).join(' ')).toBe(routes)
  })

  it('is not lifted by a word that only begins like one', () => {
    expect(tierOf("Fix the author's name.")).toBe('trivial')
  })
})

describe("a subagent's course", () => {
  it('climbs from trivial one tier at a time, and never past the model of the session', () => {
    expect(routesOf(climb(start(TRIVIAL), policyOn(OPUS)))).toEqual([
      'haiku/low',
      'sonnet/low',
      'sonnet/medium',
      'opus/high',
      'opus/max',
    ])
  })

  it("stops at the session's own effort near a usage limit", () => {
    const policy = policyOn(OPUS, {}, { isNearLimit: true })

    expect(routesOf(climb(start(SEARCH, policy), policy))).toEqual(['haiku/medium', 'sonnet/medium', 'opus/medium'])
  })

  it("holds the architect to the session's own model near a usage limit", () => {
    const bounds = policyForSubagents(FRESH, policyOn({ model: 'sonnet', effort: 'medium' }, {}, { isNearLimit: true }))
    const own: Sent = { ...OPUS, effort: 'high' }
    const course = startCourse(
      { agent: 'tiergear:architect', assessment: { tier: 'deep', reason: 'tiered agent' }, own },
      bounds,
    )

    expect(pairOf(course.sent)).toBe('sonnet/medium')
  })

  it("takes a launch's ceiling from its session", () => {
    const bounds = policyForSubagents(changed(FRESH, { session: { launch: { ceiling: 'quick' } } }), policyOn(OPUS))
    const course = start({ tier: 'quick', reason: 'judged' }, policyOn(OPUS, { savings: 'careful' }))

    expect(escalated(course, bounds).sent).toBe(course.sent)
  })

  it('obeys the standing floor, even for a search', () => {
    expect(pairOf(start(SEARCH, policyOn(OPUS, { minTier: 'standard' })).sent)).toBe('sonnet/medium')
  })

  it("obeys a repository's word floor and stage for a search, and no ticket", () => {
    const sentUnder = (requirement: Requirement) => pairOf(start(SEARCH, policyOn(OPUS), requirement).sent)

    expect(sentUnder({ tier: 'deep' })).toBe('opus/medium')
    expect(sentUnder({ stage: 'standard' })).toBe('sonnet/medium')
    expect(sentUnder({ tier: 'quick', model: 'opus' })).toBe('haiku/medium')
  })

  it('passes over a model that cannot keep auto mode', () => {
    const course = start(SEARCH, policyOn(OPUS, {}, { mode: 'auto', aliases: { haiku: 'claude-haiku-4-5' } }))

    expect(course).toMatchObject({ sent: { model: 'sonnet' }, obstacle: 'needs auto mode' })
  })

  it("follows a repository's floor and a ticket's lines, up to the model that it would have run on", () => {
    const sentUnder = (requirement: Requirement) => pairOf(start(TRIVIAL, policyOn(OPUS), requirement).sent)

    expect(sentUnder({ tier: 'deep' })).toBe('opus/medium')
    expect(sentUnder({ model: 'sonnet', effort: 'medium' })).toBe('sonnet/medium')
    expect(sentUnder({ model: 'fable', effort: 'xhigh' })).toBe('opus/high')
  })

  const maybe = <Value>(values: readonly Value[]) => fc.constantFrom(undefined, ...values)
  const owns = fc.record({
    model: fc.constantFrom('claude-haiku-5-5', 'claude-sonnet-5-6', 'claude-opus-5-6[1m]', 'claude-fable-5-2'),
    effort: fc.constantFrom(...EFFORTS),
  })
  const cases = fc.record({
    own: owns,
    options: fc.record({ minTier: maybe(TIERS), maxTier: maybe(TIERS), savings: fc.constantFrom(...DIALS) }),
    situation: fc.record({
      isNearLimit: fc.boolean(),
      limits: fc.record({ allowedModels: maybe([['opus'], ['sonnet', 'fable']]) }),
    }),
    assessment: fc.constantFrom<Assessment>(
      SEARCH,
      { reason: 'low confidence' },
      ...TIERS.map(tier => ({ tier, reason: 'judged' }) as const),
    ),
    requirement: maybe<Requirement>([{ tier: 'max' }, { model: 'fable' }, { effort: 'max' }]),
  })

  it("never starts above what it would have run on, in model or, without a ticket's say, in effort", () => {
    fc.assert(
      fc.property(cases, ({ own, options, situation, assessment, requirement }) => {
        const { sent } = start(assessment, policyOn(own, options, situation), requirement)

        expect(strengthOf(sent.model)).toBeLessThanOrEqual(strengthOf(own.model))
        if (requirement?.effort && assessment !== SEARCH) return
        expect(effortRank(sent.effort ?? 'low')).toBeLessThanOrEqual(effortRank(own.effort))
      }),
      { numRuns: 1000 },
    )
  })

  it("only ever rises, within the ceiling and the session's model", () => {
    fc.assert(
      fc.property(cases, ({ own, options, situation, assessment, requirement }) => {
        const policy = policyOn(own, options, situation)
        const courses = climb(start(assessment, policy, requirement), policy)
        for (const [index, { sent, tier }] of courses.slice(1).entries()) {
          const before = courses[index]?.sent ?? own
          if (sent === before) continue
          expect(isHigher(sent, before)).toBe(true)
          expect(strengthOf(sent.model)).toBeLessThanOrEqual(strengthOf(own.model))
          expect(isAbove(tier ?? 'trivial', options.maxTier ?? 'max')).toBe(false)
          if (situation.isNearLimit) expect(isHigher(sent, own)).toBe(false)
        }
      }),
      { numRuns: 1000 },
    )
  })
})

it.each([
  'Audit the session handling.',
  'Workers deadlock under load about once a day. Find the root cause and redesign the locking.',
])('does not take the terse brief "%s" for easy', async prompt => {
  for (const agent of ['general-purpose', 'Explore']) {
    const assessment = await assessBrief({ agent, prompt }, policyOn(OPUS), () =>
      briefJudge({ agent, prompt })({ prompt }),
    )

    expect(start(assessment).sent).toEqual(OPUS)
  }
})

it.each([
  [0.05, false],
  [0.18, true],
  [0.3, false],
])(
  'a brief that is %d likely to be deep gets a second opinion only if that could move it down: %s',
  (deep, isAsked) => {
    expect(isBriefInDoubt(verdict({ deep, max: 0 }))).toBe(isAsked)
  },
)
