import { execFile } from 'node:child_process'
import * as z from 'zod'
import { filled, objectIn } from '../../src/core/json'

/** Longer than any of Orca's own timeouts, so that only a hung CLI meets it. */
const CALL_TIMEOUT_MS = 10 * 60_000

/** Flags by name. `true` is a flag with no value, and an absent value leaves the flag out. */
type Flags = Record<string, string | true | null | undefined>

/** Runs one Orca command and gives its `result`, with `exitCode` added. Throws an `OrcaError` for Orca's own errors. */
export type Orca = <Result>(command: string, flags: Flags, shape: z.ZodType<Result>) => Promise<Result>

export class OrcaError extends Error {
  constructor(
    command: string,
    readonly code: string,
    readonly detail: string,
  ) {
    super(`orca ${command} failed: ${detail} (${code})`)
  }
}

export function isRefusal(error: unknown, code: string, detail = /^/): boolean {
  return error instanceof OrcaError && error.code === code && detail.test(error.detail)
}

const Envelope = z.object({
  result: z.looseObject({}).nullish(),
  error: z
    .object({
      code: z.string(),
      message: z.string(),
      data: z
        .object({ nextSteps: z.array(z.string()) })
        .optional()
        .catch(undefined),
    })
    .nullish(),
})

/** On Linux, `orca` is the GNOME screen reader. */
export function orcaProgram(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string {
  return (
    filled(env.ORCA_CLI_COMMAND) ?? (env.ORCA_DEV_REPO_ROOT ? 'orca-dev' : platform === 'linux' ? 'orca-ide' : 'orca')
  )
}

/** Orca takes a separate value that starts with `--` for another flag, so every value is joined to its name. */
function argumentsOf(flags: Flags): string[] {
  return Object.entries(flags).flatMap(([name, value]) =>
    value ? [value === true ? `--${name}` : `--${name}=${value}`] : [],
  )
}

/** No exit code is an error here, since a good answer can come with 1. */
function outputOf(
  program: string,
  args: string[],
): Promise<{ stdout: string; stderr: string; exitCode: number | null }> {
  return new Promise((resolve, reject) => {
    const options = { timeout: CALL_TIMEOUT_MS, maxBuffer: 16 << 20, windowsHide: true }
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (typeof error?.code !== 'string') return resolve({ stdout, stderr, exitCode: child.exitCode })
      reject(new Error(`cannot run ${program} (${error.code}): install Orca's CLI, or name it in ORCA_CLI_COMMAND`))
    })
    child.stdin?.end()
  })
}

export function orcaClient(program: string): Orca {
  return async (command, flags, shape) => {
    const args = [...command.split(' '), ...argumentsOf(flags), '--json']
    const { stdout, stderr, exitCode } = await outputOf(program, args)
    const { result, error } = Envelope.safeParse(objectIn(stdout)).data ?? {}
    if (error) throw new OrcaError(command, error.code, [error.message, ...(error.data?.nextSteps ?? [])].join(' '))
    const parsed = shape.safeParse({ ...result, exitCode })
    if (parsed.success) return parsed.data
    const said = (stderr.trim() || stdout.trim()).replace(/\s+/g, ' ').slice(0, 200) || 'nothing'

    throw new Error(`orca ${command} gave a reply that tiergear cannot read, so its outcome is unknown: ${said}`)
  }
}
