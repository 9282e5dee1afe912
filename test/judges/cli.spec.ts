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
    const repository = mkdtempSync(join(tmpdir(), 'tiergear-'))
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(join(repository, 'packages', 'app'))
    onTestFinished(() => {
      cwd.mockRestore()
      rmSync(repository, { recursive: true })
    })
    const env = { TYPESAFE_API_KEY: 'theirs', TIERGEAR_JUDGE_URL: 'https://judge.example', TIERGEAR_JUDGE: 'jev' }
    mkdirSync(join(repository, '.claude'))
    writeFileSync(join(repository, '.claude', 'settings.json'), `\uFEFF${JSON.stringify({ env })}\r\n`)

    expect(cliJudge({}, env).name).toBe('embedded')
    expect(stderr()).toContain('TYPESAFE_API_KEY')
    expect(cliJudge({}, { TYPESAFE_API_KEY: 'mine' }).name).toBe('jev')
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
