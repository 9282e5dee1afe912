import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findTranscripts } from '../../bin/replay/transcripts'
import { buildCli } from '../../test/rig/build-cli'
import { transcriptOf } from '../../test/rig/transcript'

// Usage: tsx scripts/bench/replay.ts [megabytes] [folder of transcripts to copy; default: a made-up session]
const [megabytes = '1000', samples] = process.argv.slice(2)

const BARE = `
const { createReadStream, readdirSync } = require('node:fs')
;(async () => {
  for (const name of readdirSync(process.argv[1]))
    for await (const line of require('node:readline').createInterface({ input: createReadStream(process.argv[1] + '/' + name) }))
      try { JSON.parse(line) } catch {}
})()`
const REPORT_MEMORY = `process.on('exit', () => console.error(process.resourceUsage().maxRSS))`

/** Shaped like real ones: for each prompt, five requests and about 40 rows in 50 kB, most of it tool output. */
function madeUpSession(): string {
  const code = ['export function total(items) {', '  return items.map(item => item["price"])', '}']
  const result = Array.from({ length: 220 }, (_, line) => `${line + 1}→${code[line % 3]}`).join('\n')
  const reply = 'The handler now waits for the report, and a test covers it. Shall I go on? '.repeat(10)
  const prompts = [
    'the export button does nothing, can you fix it?',
    'yes',
    'design the sharding plan',
    'commit and push',
  ]
  const hook = { type: 'hook_progress', hookEvent: 'PostToolUse', hookName: 'PostToolUse:Read', command: 'callback' }
  const place = { cwd: '/home/user/app', userType: 'external', version: '2.1.358', gitBranch: 'main' }
  const before = Array.from({ length: 25 }, (_, at) => ({
    ...place,
    type: 'progress',
    data: hook,
    toolUseID: `t${at}`,
  }))

  return transcriptOf(
    Array.from({ length: 12 }, (_, at) => ({ prompt: prompts[at % 4] ?? '', requests: 5, result, reply, before })),
  )
}

/** Each copy gets ids of its own, or it would count as a resumed session. */
function fill(folder: string, texts: readonly string[], fileFor: (copy: number) => string): void {
  for (let [copy, bytes] = [0, 0]; bytes < Number(megabytes) * 1e6; copy++) {
    const text = texts[copy % texts.length]?.replace(/"(uuid":"|id":"msg_)/g, `$&${copy}-`) ?? ''
    appendFileSync(join(folder, fileFor(copy)), text)
    bytes += Buffer.byteLength(text)
  }
}

function measure(preload: string, args: string[]): { seconds: number; megabytes: number } {
  const start = performance.now()
  const { status, stderr } = spawnSync(process.execPath, ['-r', preload, ...args], { encoding: 'utf8' })
  if (status !== 0) throw new Error(stderr)

  return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr.trim().split('\n').at(-1)) / 1024 }
}

const texts = samples ? findTranscripts([samples]).map(({ path }) => readFileSync(path, 'utf8')) : [madeUpSession()]
const cli = buildCli()
const preload = join(cli.folder, 'report-memory.cjs')
writeFileSync(preload, REPORT_MEMORY)
const LAYOUTS = { 'a file a session': (copy: number) => `${copy}.jsonl`, 'one file': () => 'all.jsonl' }

const rows = Object.entries(LAYOUTS).map(([layout, fileFor]) => {
  const folder = mkdtempSync(join(tmpdir(), 'tiergear-bench-'))
  try {
    fill(folder, texts, fileFor)
    const bare = measure(preload, ['-e', BARE, folder])
    const replay = measure(preload, [cli.entry, 'replay', folder, '--json'])

    return {
      [`${megabytes} MB as`]: layout,
      'read and parse, s': Number(bare.seconds.toFixed(1)),
      'replay, s': Number(replay.seconds.toFixed(1)),
      ratio: Number((replay.seconds / bare.seconds).toFixed(2)),
      'peak memory, MB': Math.round(replay.megabytes),
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
})
cli.remove()
console.table(rows)
