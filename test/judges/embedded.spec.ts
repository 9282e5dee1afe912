import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { chanceAtLeast, chanceAtMost, isNewTask, mayBeNewTask, topTier } from '../../src/core/verdict'
import { embeddedJudge, rate } from '../../src/judges/embedded/judge'
import { PACKED_BRIEFS, PACKED_MODEL } from '../../src/judges/embedded/weights'

const LOG = '2026-01-02T10:00:00Z ERROR deadlock in distributed consensus: race condition, migration failed\n'
const HARD = 'Design a distributed rate limiter that works across regions'

function verdictOn(prompt, conversation?) {
  const verdict = rate({ prompt, conversation })
  if (!verdict) throw new Error(`abstained on ${prompt.slice(0, 60)}`)

  return verdict
}

function following(prompt, reply, requests = 1) {
  const exchanges = [{ prompt, reply, tools: [], requests, verdict: rate({ prompt }) }]

  return { firstPrompt: prompt, exchanges, filesEdited: 0, repeatedFailures: 0 }
}

const afterPlan = following(
  'Plan the migration of our orders database to a sharded cluster with zero downtime',
  'Here is the plan:\n1. Add dual writes\n2. Backfill the shards\n3. Cut over reads\nShall I proceed with the migration?',
  8,
)

describe('a first prompt', () => {
  it.each([
    'hi',
    'commit and push',
    '/commit',
    'what is the capital of Peru?',
    'how many files are in src?',
    'show git status',
    'fix the typo in README',
    'rename the opus constant',
    '提交并推送',
  ])('is trivial, and surely easy: %s', prompt => {
    expect(verdictOn(prompt).tiers.trivial).toBeGreaterThan(0.6)
    expect(chanceAtLeast(verdictOn(prompt), 'standard')).toBeLessThan(0.15)
  })

  it('is neither trivial nor deep for an ordinary feature', () => {
    const verdict = verdictOn('add pagination to the users API with tests')

    expect(topTier(verdict.tiers)).toBe('standard')
    expect(chanceAtMost(verdict, 'standard')).toBeGreaterThanOrEqual(0.75)
  })

  it('gets the same verdict whichever model it names', () => {
    const [opus, ...others] = ['opus', 'Haiku', 'sonnet', 'fable'].map(name => verdictOn(`never use ${name} for this`))

    expect(others).toEqual([opus, opus, opus])
    expect(chanceAtLeast(opus, 'deep')).toBeLessThan(0.25)
  })

  it('gets the same verdict with a BOM, CRLF, capitals and stray spaces', () => {
    expect(verdictOn('\uFEFF  ADD A LOGIN PAGE  \r\n- With Tests \r\n')).toEqual(
      verdictOn('add a login page\n- with tests'),
    )
  })
})

describe('hard work', () => {
  it.each([
    HARD,
    'We have an intermittent race condition in the job queue that loses messages. Find the root cause.',
    '/security-review',
    '设计一个分布式限流器，要求多节点一致，并分析竞态条件',
    '분산 레이트 리미터를 설계하고 경쟁 조건을 분석해줘',
    '分散レートリミッターを設計して、競合状態を分析してください',
    'Projete um limitador de taxa distribuído e analise as condições de corrida',
    'Diseña un limitador de tasa distribuido y analiza las condiciones de carrera',
    'Conçois un limiteur de débit distribué et analyse les accès concurrents',
    'Entwirf einen verteilten Rate Limiter und analysiere mögliche Race Conditions',
  ])('is deep, alone or after a greeting: %s', prompt => {
    for (const verdict of [verdictOn(prompt), verdictOn(prompt, following('hi', 'Hello! How can I help?'))]) {
      expect(chanceAtLeast(verdict, 'deep')).toBeGreaterThanOrEqual(0.5)
      expect(verdict.tiers.max).toBeLessThan(0.25)
    }
  })

  it('is not taken for trivial when its description is in a code block', () => {
    expect(verdictOn(`do this\n\`\`\`\n${HARD}\n\`\`\``).tiers.trivial).toBeLessThan(0.75)
  })
})

describe('abstaining', () => {
  it.each([
    '',
    ' \n',
    '[Image #1]',
    '[Pasted text #1 +40 lines]',
    '🎉',
    '<system-reminder>Design a compiler</system-reminder>',
    'Dağıtık bir hız sınırlayıcı tasarla ve yarış koşullarını analiz et',
    'Zaprojektuj rozproszony system kolejek i znajdź przyczynę błędu',
    'Suunnittele hajautettu API server',
    'ออกแบบระบบกระจาย',
  ])('gives no verdict on %j', prompt => {
    expect(rate({ prompt })).toBeUndefined()
    expect(rate({ prompt, conversation: afterPlan })).toBeUndefined()
  })

  it.each(['дальше', '뷁쀍 햏', '饕餮'])('knows %s by a cue word or by its script', prompt => {
    expect(rate({ prompt })).toBeDefined()
  })

  it('gives no verdict on a number that answers nothing', () => {
    expect(rate({ prompt: '2' })).toBeUndefined()
  })

  it('answers as a judge', async () => {
    expect(await embeddedJudge({ prompt: '' })).toEqual({ kind: 'abstained', judge: 'embedded' })
    expect(await embeddedJudge({ prompt: 'hi' })).toEqual({
      kind: 'verdict',
      judge: 'embedded',
      verdict: verdictOn('hi'),
    })
  })
})

describe('text beside the request', () => {
  it.each([
    ['a log', `reply OK\n${LOG.repeat(30)}`],
    ['a log before it', `${LOG.repeat(30)}reply OK`],
    ['a log on the same line', `reply OK ${LOG.trim()}`],
    ['a 5 MB log', `reply OK\n${LOG.repeat(55_000)}`],
    ['a reminder', `<system-reminder>${`${HARD}. `.repeat(40)}</system-reminder>\nreply OK`],
    ['a 5 MB reminder', `reply OK<system-reminder>${`${HARD}. `.repeat(85_000)}</system-reminder>`],
  ])('does not make an easy request hard: %s', (_, prompt) => {
    expect(verdictOn(prompt).tiers.trivial).toBeGreaterThanOrEqual(0.75)
  })

  it('does not make a question about a log trivial', () => {
    expect(verdictOn(`why does this happen?\n${LOG.repeat(30)}`).tiers.trivial).toBeLessThan(0.25)
  })

  it('does not hide a hard request at the end of 5 MB', () => {
    expect(chanceAtLeast(verdictOn(LOG.repeat(55_000) + HARD), 'deep')).toBeGreaterThanOrEqual(0.5)
  })
})

describe('in a conversation', () => {
  it.each(['yes, do it', '继续', '2'])('%s takes the tier of the plan that it approves', prompt => {
    const verdict = verdictOn(prompt, afterPlan)

    expect(verdict.follows).toBeGreaterThanOrEqual(0.5)
    expect(chanceAtLeast(verdict, 'deep')).toBeGreaterThanOrEqual(0.5)
  })

  it('takes approval of a commit as trivial', () => {
    expect(topTier(verdictOn('yes, do it', following('fix the typo', 'Fixed. Shall I commit?', 3)).tiers)).toBe(
      'trivial',
    )
  })

  it('rates an earlier prompt itself when its verdict is missing', () => {
    const exchanges = afterPlan.exchanges.map(exchange => ({ ...exchange, verdict: undefined }))

    expect(verdictOn('go on', { ...afterPlan, exchanges })).toEqual(verdictOn('go on', afterPlan))
  })

  it('tells a failed attempt from a successful one', () => {
    const fixed = following('fix the login bug', 'I changed the cookie path, so it should work now.', 5)

    expect(verdictOn('still broken, same error', fixed).stuck).toBeGreaterThanOrEqual(0.6)
    expect(verdictOn('that works, thanks', fixed).stuck).toBeLessThan(0.2)
  })

  it('tells an announced new task from more of the same', () => {
    expect(isNewTask(verdictOn('New task: add a dark mode toggle', afterPlan))).toBe(true)
    expect(isNewTask(verdictOn('off topic, which port does the preview use?', afterPlan))).toBe(true)
    expect(mayBeNewTask(verdictOn('how long will the backfill take?', afterPlan))).toBe(false)
    expect(mayBeNewTask(verdictOn('try something else', afterPlan))).toBe(false)
  })

  it('goes by what a reply offers, more than by what it reports', () => {
    const [hard, easy] = ['redesign the sync protocol', 'commit and push']
    const deepAfter = (done, offered) =>
      chanceAtLeast(verdictOn('yes', following('go on', `You asked me to ${done}. Want me to ${offered}?`)), 'deep')

    expect(deepAfter(easy, hard)).toBeGreaterThan(2 * deepAfter(hard, easy))
  })
})

describe('long Markdown', () => {
  const PROCEDURE = '\n\n## Rules\n\n- Think carefully about every risk, and review the whole design first.'.repeat(60)
  const command = (name, purpose) =>
    `/${name}\n\nBase directory for this skill: /home/me/skills/${name}\n\n${purpose.padEnd(240)}${PROCEDURE}`

  it('rates a command by its purpose, however long its procedure', () => {
    const save = verdictOn(command('save', '# Save\n\nCommit the staged files and push them to the current branch.'))
    const audit = verdictOn(command('audit', '# Audit\n\nExamine the whole service for security vulnerabilities.'))

    expect(chanceAtLeast(save, 'standard')).toBeLessThan(0.25)
    expect(chanceAtLeast(audit, 'deep')).toBeGreaterThan(0.5)
  })

  it('takes a bare plan as the order to carry it out', () => {
    const plan = `# Saved searches\n\n## Changes\n\n${'1. Add a table, an endpoint and a page for them\n'.repeat(9)}`

    expect(verdictOn(plan)).toEqual(verdictOn(`Implement the following plan:\n\n${plan}`))
    expect(chanceAtLeast(verdictOn(plan), 'standard')).toBeGreaterThan(0.75)
  })
})

it('gives probabilities, or nothing, for any question', () => {
  const words = fc.constantFrom('fix', 'the', 'design', '继续', '```', '\n', 'ERROR', '2', '?', '<system-reminder>')
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.array(words, { size: 'medium' }).map(each => each.join(' ')),
  )
  const exchange = fc.record({ prompt: text, reply: text, tools: fc.constant([]), requests: fc.nat() })

  fc.assert(
    fc.property(text, fc.array(exchange, { maxLength: 3 }), (prompt, exchanges) => {
      const verdict = rate({
        prompt,
        conversation: { firstPrompt: '', exchanges, filesEdited: 0, repeatedFailures: 0 },
      })
      if (!verdict) return
      for (const chance of [...Object.values(verdict.tiers), verdict.stuck, verdict.follows, verdict.newTask])
        expect(chance >= 0 && chance <= 1).toBe(true)
      expect(chanceAtLeast(verdict, 'trivial')).toBeCloseTo(1)
    }),
  )
})

it('ships weights of under 600 kB', () => {
  expect(PACKED_MODEL.length + PACKED_BRIEFS.length).toBeLessThan(600_000)
})
