import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { httpPost } from '../../bin/http'
import type { Conversation } from '../../src/conversation/conversation'
import type { Question } from '../../src/judges/judge'
import type { ServerName } from '../../src/judges/presets'
import { resolveServer, type ServerSettings } from '../../src/judges/server'
import { type HttpRequest, systemOneJudge, type Wire } from '../../src/judges/systemone'
import { confidenceOf, FAULTS, type Fault, PROFILES, type Profile, startJudge } from '../doubles/systemone'

const CLIENTS: Record<Profile, ServerName> = {
  jev: 'jev',
  kev: 'kev',
  ollaya: 'laya',
  'ollaya-truncating': 'laya',
  'laya-python': 'laya',
}

const ask = (name: ServerName, settings: ServerSettings, question: Question, wire: Partial<Wire> = {}) =>
  systemOneJudge(resolveServer(name, settings), {
    post: httpPost({}),
    timeoutMs: 20_000,
    clock: () => performance.now(),
    ...wire,
  })(question)

/** The requests that a judge makes, through a transport that sends nothing. */
async function sent(name: ServerName, settings: ServerSettings, question: Question = { prompt: 'hi' }, wire = {}) {
  const requests: HttpRequest[] = []
  const post = async (request: HttpRequest) => {
    requests.push(request)

    return { status: 500, text: '' }
  }
  const answer = await ask(name, settings, question, { post, ...wire })

  return { answer, requests, state: requests[0] && JSON.parse(requests[0].body).state }
}

const long = (name: string) => `${name} begins. ${'Then more of the same words follow here. '.repeat(400)}${name} ends.`
const conversation: Conversation = {
  firstPrompt: long('First'),
  exchanges: [1, 2, 3].map(n => ({
    prompt: long(`P${n}`),
    reply: long(`R${n}`),
    tools: ['Read', 'Edit'],
    requests: 4,
  })),
  filesEdited: 2,
  repeatedFailures: 1,
  tier: 'standard',
  effort: 'medium',
}

describe.each(PROFILES)('against %s', profile => {
  test('reads the probabilities by name, for a first prompt and for a long conversation', async () => {
    const tier = { trivial: 0.02, quick: 0.08, standard: 0.2, deep: 0.65, max: 0.05 }
    const judge = await startJudge({ profile, key: 'k', turns: [{ tier, stuck: 0.7, follows: 0.2, newTask: 0.1 }] })
    for (const question of [{ prompt: 'Why?' }, { prompt: long('Next'), conversation }]) {
      const tiers = Object.fromEntries(Object.entries(tier).map(([name, chance]) => [name, expect.closeTo(chance)]))
      expect(await ask(CLIENTS[profile], { baseUrl: judge.url, apiKey: 'k' }, question)).toMatchObject({
        kind: 'verdict',
        judge: CLIENTS[profile],
        verdict: { tiers, stuck: 0.7, follows: 0.2, newTask: 0.1 },
      })
    }
    expect(judge.requests.map(request => request.status)).toEqual([200, 200])
    expect(judge.requests[1]?.seen).toMatch(/^\{"next_prompt":"Next begins\..*Next ends\.".*R3 ends\./)
  })

  test('says whether the key is missing or wrong', async () => {
    const { url } = await startJudge({ profile, key: 'right' })
    const reasonWith = async (apiKey?: string) => ask(CLIENTS[profile], { baseUrl: url, apiKey }, { prompt: 'hi' })
    expect(await reasonWith()).toMatchObject({ reason: expect.stringContaining('needs an API key') })
    expect(await reasonWith('wrong')).toMatchObject({ reason: expect.stringContaining('refused the API key') })
  })
})

describe('faults', () => {
  const EXPECTED: Record<Fault, [reason: string, isPromptsFault?: true]> = {
    'too many tokens': ['too long', true],
    'bad usage': ["check the model's name"],
    'too many options': ['refused the request'],
    'wrong key': ['refused the API key'],
    'no key': ['refused the API key'],
    firewall: ['blocked by a firewall', true],
    'no credits': ['no credits'],
    'bad schema': ['refused the request'],
    'rate limit in seconds': ['rate limited'],
    'rate limit in milliseconds': ['rate limited'],
    overloaded: ['overloaded'],
    'bad gateway': ['server error'],
    'ollaya: invalid JSON': ['refused the request'],
    'ollaya: unauthorized': ['refused the API key'],
    'ollaya: forbidden host': ['refused the host name'],
    'ollaya: no such model': ['lacks the model'],
    'ollaya: request too large': ['too long', true],
    'ollaya: invalid request': ['refused the request'],
    'ollaya: too many options': ['refused the request'],
    'ollaya: input too long': ['too long', true],
    'ollaya: state truncated': ['too long', true],
    'ollaya: load failed': ['could not load the model'],
    'ollaya: inference failed': ['server error'],
    'ollaya: queue full': ['overloaded'],
    'kev: unauthorized': ['refused the API key'],
    'kev: state too long': ['too long', true],
    redirect: ['redirected'],
    'not JSON': ['no usable verdict'],
    'missing answer': ['no usable verdict'],
    'unknown label': ['no usable verdict'],
    'no probabilities': ['no usable verdict'],
    hang: ['timed out after 1000ms'],
    'stalled body': ['timed out after 1000ms'],
    reset: ['dropped the connection'],
    'huge body': ['no usable verdict'],
  }

  test.each(FAULTS)('%s gives its reason after one request, and quotes neither prompt nor key', async fault => {
    const judge = await startJudge({ turns: [fault] })
    const [reason, isPromptsFault] = EXPECTED[fault]
    const wire = reason.startsWith('timed out') ? { timeoutMs: 1000 } : {}
    const answer = await ask('jev', { baseUrl: judge.url, apiKey: 'walrus' }, { prompt: 'narwhal' }, wire)
    expect(answer).toEqual({ kind: 'failed', judge: 'jev', reason: expect.stringContaining(reason), isPromptsFault })
    expect(JSON.stringify(answer)).not.toMatch(/walrus|narwhal/)
    expect(judge.requests).toHaveLength(1)
  })

  test('a server that has stopped is reported as not running', async () => {
    const judge = await startJudge()
    judge.close()
    expect(await ask('kev', { baseUrl: judge.url }, { prompt: 'hi' })).toMatchObject({
      reason: expect.stringMatching(/^not running/),
    })
  })

  test('Laya at its own address comes with the command that starts it', async () => {
    const post = () => Promise.reject(Object.assign(new Error(), { code: 'ECONNREFUSED' }))
    expect(await ask('laya', {}, { prompt: 'hi' }, { post })).toMatchObject({
      reason: 'not running: start it with `ollaya run laya`',
    })
  })

  test('null token counts do no harm', async () => {
    const { url } = await startJudge({ hasNullTokenCounts: true })
    expect(await ask('jev', { baseUrl: url }, { prompt: 'hi' })).toMatchObject({ kind: 'verdict', model: 'jev-1.13.0' })
  })

  test('a model that is still loading misses one prompt and answers the next', async () => {
    const { url } = await startJudge({ profile: 'ollaya', loadMs: 1000 })
    const first = await ask('laya', { baseUrl: url }, { prompt: 'hi' }, { timeoutMs: 200 })
    expect(first).toMatchObject({ reason: 'timed out after 200ms' })
    expect(await ask('laya', { baseUrl: url }, { prompt: 'hi' })).toMatchObject({ kind: 'verdict' })
  })

  test('text too dense for Laya is sent again as the prompt alone', async () => {
    const judge = await startJudge({ profile: 'ollaya' })
    const answer = await ask('laya', { baseUrl: judge.url }, { prompt: 'f(x);'.repeat(200), conversation })
    expect(answer.kind).toBe('verdict')
    expect(judge.requests.map(request => request.status)).toEqual([422, 200])
    expect(Object.keys(judge.requests[1]?.body.state)).toEqual(['next_prompt'])
  })

  test('any reply gives a failure or a true distribution', async () => {
    const number = fc.oneof(
      { arbitrary: fc.double({ min: 0, max: 0.4 }), weight: 30 },
      { arbitrary: fc.jsonValue(), weight: 1 },
    )
    const noul = fc.record({ noul: number })
    const probabilities = fc.record({ trivial: number, quick: number, standard: number, deep: number, max: number })
    const answers = fc.record({ tier: fc.record({ probabilities }), stuck: noul, follows: noul, newTask: noul })
    const text = fc.oneof(fc.string(), fc.json(), fc.record({ answers }).map(JSON.stringify))
    const kinds = new Set()
    await fc.assert(
      fc.asyncProperty(text, fc.constantFrom(200, 200, 200, 204, 400, 422), async (text, status) => {
        const answer = await ask('kev', {}, { prompt: 'hi' }, { post: async () => ({ status, text }) })
        kinds.add(answer.kind)
        if (answer.kind !== 'verdict') return
        const { tiers, ...flags } = answer.verdict
        expect(Object.values(tiers).reduce((sum, chance) => sum + chance)).toBeCloseTo(1)
        for (const chance of Object.values({ ...tiers, ...flags })) expect(chance >= 0 && chance <= 1).toBe(true)
      }),
      { numRuns: 1000 },
    )
    expect(kinds).toEqual(new Set(['failed', 'verdict']))
  })
})

describe('addresses and keys', () => {
  test.each([
    ['jev', 'https://api.typesafe.ai/v1/systemone', 'jev-latest'],
    ['laya', 'http://localhost:11435/v1/systemone', 'laya'],
    ['kev', 'http://localhost:8009/v1/systemone', 'kev-latest'],
  ] as const)("%s's own key goes to its own address and to no other", async (name, url, model) => {
    const [own] = (await sent(name, { presetKey: 'k' })).requests
    expect(own).toMatchObject({ url, headers: { authorization: 'Bearer k' } })
    expect(JSON.parse(own?.body ?? '').model).toBe(model)
    for (const baseUrl of ['https://api.typesafe.ai.example', 'https://api.typesafe.ai:8443', 'http://localhost:1']) {
      expect((await sent(name, { presetKey: 'k', baseUrl })).requests[0]?.headers).not.toHaveProperty('authorization')
    }
  })

  test.each(['https://api.typesafe.ai//', 'HTTPS://API.TypeSafe.ai:443/v1', 'https://api.typesafe.ai/v1/systemone/'])(
    "%s is Jev's own address",
    async baseUrl => {
      expect((await sent('jev', { baseUrl, presetKey: 'k' })).requests).toMatchObject([
        { url: 'https://api.typesafe.ai/v1/systemone', headers: { authorization: 'Bearer k' } },
      ])
    },
  )

  test.each([
    [{}, 'https://gateway.example', 'Bearer k', 'small'],
    [{ apiKey: 'given', model: 'large' }, 'https://gateway.example', 'Bearer given', 'large'],
    [{ baseUrl: 'https://gateway.example/v1/' }, 'https://gateway.example', 'Bearer k', 'small'],
    [{ baseUrl: 'https://other.example' }, 'https://other.example', undefined, 'jev-latest'],
  ])("with %j, the SDK's key and model stay with the SDK's address", async (given, origin, authorization, model) => {
    const variables = { presetUrl: 'https://gateway.example', presetKey: 'k', presetModel: 'small' }
    const [request] = (await sent('jev', { ...variables, ...given })).requests

    expect([request?.url, request?.headers.authorization]).toEqual([`${origin}/v1/systemone`, authorization])
    expect(JSON.parse(request?.body ?? '').model).toBe(model)
  })

  test.each([
    ['http://localhost:11435', undefined, 'laya', 'laya'],
    ['http://127.0.0.1:11435/', undefined, 'laya', 'laya'],
    ['https://gateway.example', 'laya:en', 'laya', 'laya:en'],
    ['http://localhost:11435', 'winnow:e4b', 'jev', 'winnow:e4b'],
    ['http://localhost:8009', undefined, 'jev', 'jev-latest'],
  ])("the SDK's address %s with the model %s is asked as %s", (presetUrl, presetModel, name, model) => {
    expect(resolveServer('jev', { presetUrl, presetModel, presetKey: 'k' })).toMatchObject({ name, model, key: 'k' })
  })

  test.each([
    [{ presetUrl: 'http://gpu-box:11435', presetKey: 'k' }, 'use https'],
    [{ presetUrl: 'localhost:11435', presetKey: 'k' }, 'no URL'],
    [{ presetUrl: 'http://localhost:1', presetKey: 'k', baseUrl: 'https://api.typesafe.ai' }, 'for another address'],
    [{ hiddenVariable: 'X', presetKey: 'k', baseUrl: 'https://api.typesafe.ai' }, 'for another address'],
    [{ hiddenVariable: 'X', apiKey: 'k' }, 'may hide your X'],
    [{}, 'no API key for jev'],
    [{ baseUrl: 'http://judge.example' }, 'use https'],
    [{ baseUrl: 'http://localhost.example' }, 'use https'],
    [{ baseUrl: 'http://localhost@judge.example' }, 'use https'],
    [{ baseUrl: 'https://ann:walrus@judge.example' }, 'leave out the login'],
    [{ baseUrl: 'localhost:8009' }, 'no URL'],
    [{ baseUrl: 'ftp://localhost' }, 'no URL'],
    [{ apiKey: 'wal\nrus' }, 'stray character'],
    [{ baseUrl: 'http://localhost:1', proxy: { noProxy: '127.0.0.1,localhost:2' } }, 'add localhost to NO_PROXY'],
  ])('%j sends nothing and says why', async (settings, reason) => {
    const { answer, requests } = await sent('jev', settings)
    expect(requests).toEqual([])
    expect(answer).toMatchObject({ kind: 'failed', reason: expect.stringContaining(reason) })
    expect(JSON.stringify(answer)).not.toContain('rus')
  })

  test.each([
    ['http://localhost:1', 'a, LOCALHOST'],
    ['http://127.0.0.1:1', '127.0.0.1:1'],
    ['http://[::1]:1', '::1'],
    ['http://localhost:1', '*'],
    ['https://judge.example', ''],
  ])('%s is asked behind a proxy whose exceptions are %j', async (baseUrl, noProxy) => {
    expect((await sent('kev', { baseUrl, proxy: { noProxy } })).requests).toHaveLength(1)
  })
})

describe('what is sent', () => {
  test('a first turn sends the prompt and nothing else', async () => {
    expect((await sent('kev', {})).state).toEqual({ next_prompt: 'hi' })
  })

  test('a later turn sends both ends of each text, with most room for the end of the last reply', async () => {
    const { state } = await sent('jev', { apiKey: 'k' }, { prompt: long('Next'), conversation })
    const lengths = JSON.parse(JSON.stringify(state, (_, value) => (value?.length > 99 ? value.length : value)))
    const tools = ['Read', 'Edit']
    expect(lengths).toEqual({
      next_prompt: 4000,
      recent_exchanges: [400, 400, 1500].map(assistant => ({ user: 400, assistant, tools })),
      first_prompt: 500,
      files_edited: 2,
      repeated_failures: 1,
      current_tier: 'standard',
      current_effort: 'medium',
    })
    expect(state.recent_exchanges[2].assistant).toMatch(/^R3 begins\..{280,300} … .{1100,}R3 ends\.$/)
  })

  test('emoji and broken Unicode reach Jev in a form that it accepts', async () => {
    const { url } = await startJudge()
    for (const prompt of ['😀'.repeat(3000), `a${'😀'.repeat(9000)}b`, 'half \ud83d']) {
      expect((await ask('jev', { baseUrl: url }, { prompt })).kind).toBe('verdict')
    }
  })

  test('a credential that the cut would halve is masked first, by our rules and by the host', async () => {
    const redact = async (text: string) => text.replaceAll('WALRUS-NARWHAL', '[HOST]')
    for (const secret of [`ghp_${'WALRUSNARWHAL'.repeat(3)}`, 'WALRUS-NARWHAL']) {
      const prompt = `${'. '.repeat(494)}${secret} ${'. '.repeat(2000)}`
      expect((await sent('kev', {}, { prompt }, { redact })).state.next_prompt).not.toContain('WALRUS')
    }
  })

  test('nothing is sent when the host cannot mask it', async () => {
    const { answer, requests } = await sent('kev', {}, { prompt: 'hi' }, { redact: () => Promise.reject(new Error()) })
    expect(requests).toEqual([])
    expect(answer).toMatchObject({ reason: expect.stringContaining('could not be masked') })
  })

  test('a prompt with no text is not sent', async () => {
    expect(await sent('kev', {}, { prompt: ' \n' })).toMatchObject({ answer: { kind: 'abstained' }, requests: [] })
  })
})

describe('the double', () => {
  test.each([
    [[0.02, 0.08, 0.2, 0.65, 0.05], 0.5625, 0.6083, 0.3588],
    [[0, 0, 0.02, 0.5, 0.48], 0.375, 0.5833, 0.5171],
    [[0.6, 0, 0, 0, 0.4], 0.5, 0, 0.5818],
  ])('computes the confidence of %j as the servers do', (chances, peak, spread, entropy) => {
    expect(confidenceOf('peak', chances)).toBeCloseTo(peak, 3)
    expect(confidenceOf('spread', chances)).toBeCloseTo(spread, 3)
    expect(confidenceOf('entropy', chances)).toBeCloseTo(entropy, 3)
  })

  const questions = { q: { type: 'noul', instructions: 'Is it?' } }

  test.each([
    [{}, 200],
    [{ state: 'half \ud83d' }, 400],
    [{ model: 'laya' }, 400],
    [{ state: 3 }, 422],
    [{ questions: {} }, 422],
    [{ questions: { q: { type: 'choice', instructions: 'Which?', criteria: ['a', 'b'] } } }, 422],
    [{ temperature: 0 }, 422],
  ])('answers a request with %j by %i', async (change, status) => {
    const { url } = await startJudge()
    const body = JSON.stringify({ model: 'jev-latest', state: 'x', questions, ...change })
    const headers = { 'content-type': 'application/json' }
    expect((await httpPost({})({ url: `${url}/v1/systemone`, headers, body, timeoutMs: 20_000 })).status).toBe(status)
  })
})
