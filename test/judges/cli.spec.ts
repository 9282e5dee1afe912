import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { httpPost } from '../../bin/http'
import { cliJudge } from '../../bin/judge'
import { warn } from '../../bin/output'
import { UsageError } from '../../bin/usage-error'
import { startJudge } from '../doubles/systemone'

const question = { prompt: 'fix the typo in the readme' }

vi.mock('../../bin/output')

function watchStderr() {
  const { mock } = vi.mocked(warn).mockClear()

  return () => mock.calls.join('')
}

/** Accepts connections, and never says a word. */
async function startSilentServer() {
  const seen = { text: '', open: 0 }
  const server = createServer(socket => {
    seen.open++
    socket.on('data', data => (seen.text += data))
    socket.on('error', () => undefined).on('close', () => seen.open--)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())

  return { seen, host: `127.0.0.1:${(server.address() as AddressInfo).port}` }
}

/** Puts the working folder deep in a repository whose settings have this `env`. */
function enterRepository(env: object, file = 'settings.json') {
  const repository = mkdtempSync(join(tmpdir(), 'tiergear-'))
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(join(repository, 'packages', 'app'))
  onTestFinished(() => {
    cwd.mockRestore()
    rmSync(repository, { recursive: true })
  })
  mkdirSync(join(repository, '.claude'))
  writeFileSync(join(repository, '.claude', file), `\uFEFF${JSON.stringify({ env })}\r\n`)
}

describe("the CLI's judge", () => {
  test.each([
    [{}, {}, 'embedded'],
    [{}, { TYPESAFE_API_KEY: ' ', TIERGEAR_JUDGE: '' }, 'embedded'],
    [{}, { TYPESAFE_API_KEY: 'k' }, 'jev'],
    [{}, { TIERGEAR_JUDGE_API_KEY: 'k' }, 'jev'],
    [{ judgeUrl: 'https://judge.example' }, {}, 'jev'],
    [{}, { TIERGEAR_JUDGE: ' Laya\r' }, 'laya'],
    [{ judge: 'embedded' }, { TIERGEAR_JUDGE: 'kev', TYPESAFE_API_KEY: 'k' }, 'embedded'],
  ])('with %j and %j is %s', (flags, env, name) => {
    expect(cliJudge(flags, env).name).toBe(name)
  })

  test('an unknown name, or haiku, is a usage error that says where it was set', () => {
    expect(() => cliJudge({ judge: 'jeff' }, {})).toThrow(UsageError)
    expect(() => cliJudge({ judge: 'jeff' }, {})).toThrow('--judge: "jeff" is no judge')
    expect(() => cliJudge({}, { TIERGEAR_JUDGE: 'haiku' })).toThrow(/^TIERGEAR_JUDGE: .*only inside Claude Code/)
  })

  test('flags win over variables, and the brief is masked', async () => {
    const [named, other] = [await startJudge({ profile: 'kev', key: 'k' }), await startJudge()]
    const env = { TIERGEAR_JUDGE_URL: other.url, TIERGEAR_JUDGE_MODEL: 'other', TIERGEAR_JUDGE_API_KEY: 'k\n' }
    const { judge } = cliJudge({ judge: 'kev', judgeUrl: named.url, judgeModel: 'kev-4b' }, env)
    expect(await judge({ prompt: 'set PASSWORD=swordfish' })).toMatchObject({ kind: 'verdict', judge: 'kev' })
    expect(named.requests[0]?.body).toMatchObject({
      model: 'kev-4b',
      state: { next_prompt: 'set PASSWORD=[REDACTED]' },
    })
    expect(other.requests).toEqual([])
  })

  test('when Jev fails, auto says so and takes the embedded answer, while jev by name fails', async () => {
    const stderr = watchStderr()
    const { url } = await startJudge({ turns: ['no credits'] })
    expect(await cliJudge({ judgeUrl: url }, {}).judge(question)).toMatchObject({ kind: 'verdict', judge: 'embedded' })
    expect(stderr()).toContain('no credits')
    expect(await cliJudge({ judge: 'jev', judgeUrl: url }, {}).judge(question)).toMatchObject({ kind: 'failed' })
  })

  test("a key or an address from a repository's settings is not used, from any folder in it", () => {
    const stderr = watchStderr()
    const env = { TYPESAFE_API_KEY: 'theirs', TIERGEAR_JUDGE_URL: 'https://judge.example', TIERGEAR_JUDGE: 'jev' }
    enterRepository(env)

    expect(cliJudge({}, env).name).toBe('embedded')
    expect(stderr()).toContain('TYPESAFE_API_KEY')
    expect(cliJudge({}, { TYPESAFE_API_KEY: 'mine' }).name).toBe('jev')
  })

  test("follows the SDK's variables to ollaya, and says so", async () => {
    const { url, requests } = await startJudge({ profile: 'ollaya', key: 'local' })
    enterRepository({ TYPESAFE_BASE_URL: 'https://judge.example' })
    const env = { TYPESAFE_BASE_URL: url, TYPESAFE_API_KEY: 'local', TYPESAFE_DEFAULT_MODEL: 'laya' }
    const { judge, why } = cliJudge({}, env)

    expect(why).toBe(`auto: TYPESAFE_BASE_URL is set, with its key; prompts go to ${url}`)
    expect(await judge(question)).toMatchObject({ kind: 'verdict', judge: 'laya' })
    expect(requests).toHaveLength(1)
    expect(cliJudge({ judge: 'kev' }, env).why).toContain('prompts go to http://localhost:8009')
  })

  test.each([
    ['settings.json', 'TYPESAFE_BASE_URL', 'https://judge.example', 'https://judge.example'],
    ['settings.local.json', 'TYPESAFE_BASE_URL', 'https://judge.example', 'https://judge.example'],
    ['settings.json', 'TYPESAFE_BASE_URL', 'https://judge.example/\ud800', 'https://judge.example/\uFFFD'],
    ['settings.json', 'TYPESAFE_BASE_URL', ' ', ' '],
    ['settings.json', 'TYPESAFE_BASE_URL', null, undefined],
    ['settings.json', 'TIERGEAR_JUDGE_URL', '', ''],
    ['settings.json', 'TIERGEAR_JUDGE', 'auto', 'auto'],
  ])("no server is chosen when a repository's %s overwrites %s with %j", (file, name, supplied, inherited) => {
    enterRepository({ [name]: supplied }, file)
    for (const key of ['TYPESAFE_API_KEY', 'TIERGEAR_JUDGE_API_KEY']) {
      const env = { [name]: inherited, [key]: 'mine' }

      expect(cliJudge({}, env)).toMatchObject({ name: 'embedded', why: expect.stringContaining(`hide your ${name}`) })
      expect(cliJudge({ judgeUrl: 'http://localhost:1' }, env).name).toBe('jev')
    }
  })
})

describe("the CLI's transport", () => {
  const request = { headers: { authorization: 'Bearer walrus' }, body: 'narwhal', timeoutMs: 1000 }

  test.each([
    ['http', /^CONNECT judge\.invalid:443 /],
    ['https', /./],
  ])('tunnels through an %s proxy, and hangs up when it stalls', async (scheme, greeting) => {
    const { host, seen } = await startSilentServer()
    const post = httpPost({ HTTPS_PROXY: `${scheme}://${host}`, no_proxy: '' })
    await expect(post({ ...request, url: 'https://judge.invalid/v1/systemone' })).rejects.toThrow()
    expect(seen.text).toMatch(greeting)
    expect(seen.text).not.toMatch(/walrus|narwhal/)
    await expect.poll(() => seen.open, { timeout: 4000 }).toBe(0)
  })

  test('goes to this machine directly, whatever the proxy variables say', async () => {
    const [{ host, seen }, judge] = [await startSilentServer(), await startJudge()]
    const env = { HTTP_PROXY: `http://${host}`, HTTPS_PROXY: `http://${host}` }
    expect(await cliJudge({ judge: 'jev', judgeUrl: judge.url }, env).judge(question)).toMatchObject({
      kind: 'verdict',
    })
    expect(seen.text).toBe('')
  })

  test('hangs up on a TLS handshake that stalls', async () => {
    const { host, seen } = await startSilentServer()
    await expect(httpPost({})({ ...request, url: `https://${host}/` })).rejects.toThrow()
    await expect.poll(() => seen.open, { timeout: 4000 }).toBe(0)
  })
})
