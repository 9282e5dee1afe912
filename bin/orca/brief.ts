import { splitMarker } from '../../src/routing/marker'
import { UsageError } from '../usage-error'

/** The brief is one argument to Orca's CLI, and the system limits the length of that. */
const MAX_BRIEF_BYTES = process.platform === 'win32' ? 30_000 : 100_000

/** Only the plugin strips a marker, and only at a prompt's start: Codex has no plugin, and a Run puts a preamble first. */
function withoutMarkers(brief: string): string {
  const { marker, text } = splitMarker(brief)
  if (!marker) return brief
  if (text === brief) throw new UsageError(`the brief is only the marker [${marker}]: write the task after it`)

  return withoutMarkers(text)
}

/** The brief as it can be typed at an agent's prompt, where a carriage return would submit the first line alone. */
export function typeableBrief(given: string): string {
  const brief = withoutMarkers(given.replace(/\r\n?/g, '\n').trim())
  const control = /[^\P{Cc}\n\t]/u.exec(brief)?.[0]
  if (/^[!/]/.test(brief)) {
    throw new UsageError(`the brief starts with ${brief[0]}, so the agent would run it as a command: start with a word`)
  }
  if (control) {
    const code = control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')

    throw new UsageError(`the brief holds the control character U+${code}, which the agent would take for a key`)
  }
  if (Buffer.byteLength(brief) > MAX_BRIEF_BYTES) {
    throw new UsageError(`the brief is over ${MAX_BRIEF_BYTES} bytes: put the detail in a file and name that file`)
  }

  return brief
}
