import { percent } from '../style'

const QUIET_MS = 500
const REDRAW_MS = 100
const WIDTH = 30

export type ProgressBar = { advance: (bytes: number) => void; clear: () => void }

/** A bar on stderr, once a run has gone on for a while and only in a terminal. */
export function startProgress(totalBytes: number): ProgressBar {
  let done = 0
  let drawAt = performance.now() + QUIET_MS
  let isDrawn = false

  return {
    advance(bytes) {
      done += bytes
      if (!process.stderr.isTTY || performance.now() < drawAt) return
      const share = Math.min(1, done / totalBytes)
      process.stderr.write(`\rReplaying ${'█'.repeat(Math.round(share * WIDTH)).padEnd(WIDTH, '░')} ${percent(share)}`)
      drawAt = performance.now() + REDRAW_MS
      isDrawn = true
    },
    clear() {
      if (isDrawn) process.stderr.write('\r\x1b[K')
      isDrawn = false
    },
  }
}
