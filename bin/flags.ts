import { realpathSync, statSync } from 'node:fs'
import type { Command } from 'commander'
import { oneOf } from '../src/core/tiers'
import { UsageError } from './usage-error'

const MAX_STDIN_MB = 50

/** A parser for a flag or argument that takes one of `names`, in any letter case. */
export function choiceOf<Name extends string>(flag: string, names: readonly Name[]): (typed: string) => Name {
  return typed => {
    const name = oneOf(names, typed)
    if (!name) throw new UsageError(`${flag} must be one of ${names.join(', ')}, not ${JSON.stringify(typed)}`)

    return name
  }
}

/** A parser for a flag or argument that takes a number of days. */
export function daysOf(flag: string): (typed: string) => number {
  return typed => {
    const days = Number(typed)
    if (days > 0 && Number.isFinite(days)) return days

    throw new UsageError(`${flag} must be a number above 0, not ${JSON.stringify(typed)}`)
  }
}

/** A parser for a flag that names a folder. It gives the absolute real path. */
export function folderOf(flag: string): (typed: string) => string {
  return typed => {
    try {
      if (statSync(typed).isDirectory()) return realpathSync.native(typed)
    } catch {
      // Whatever the cause, it is not a folder that this user can use.
    }

    throw new UsageError(`${flag} must be a folder that exists, not ${JSON.stringify(typed)}`)
  }
}

/** The flags that `cliJudge` reads. */
export function withJudgeFlags(command: Command): Command {
  return command
    .option('--judge <name>', 'auto, embedded, jev, laya or kev (default: TIERGEAR_JUDGE, else auto)')
    .option('--judge-url <url>', "the judge's address (default: TIERGEAR_JUDGE_URL, else its preset)")
    .option('--judge-model <name>', "the judge's model (default: TIERGEAR_JUDGE_MODEL, else its preset)")
}

async function readStdin(name: string): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of process.stdin) {
    chunks.push(chunk)
    size += chunk.length
    if (size > MAX_STDIN_MB * 1e6) throw new UsageError(`the ${name} is over ${MAX_STDIN_MB} MB`)
  }

  return new TextDecoder().decode(Buffer.concat(chunks))
}

/** An argument's text, or all of stdin when it is `-`. */
export async function textOf(name: string, typed: string): Promise<string> {
  const given = typed === '-' ? await readStdin(name) : typed
  if (!given.trim()) throw new UsageError(`the ${name} is empty`)
  if (given.includes('\0')) throw new UsageError(`the ${name} is not UTF-8 text`)

  return given
}
