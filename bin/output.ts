import { writeSync } from 'node:fs'
import { printable } from '../src/text/printable'
import { codeOf } from './files'

const DESCRIPTORS = { stdout: 1, stderr: 2 }
const streaming = new Set<string>()

/** A reader that has closed the pipe wants no more, which is no error. */
function throwUnlessClosed(error: unknown): void {
  if (codeOf(error) !== 'EPIPE') throw error
}

/** Setting up Node's streams is slow, so they are kept for a pipe that is full and for Windows' code pages. */
function write(name: keyof typeof DESCRIPTORS, text: string): void {
  let rest = Buffer.from(text)
  try {
    const isDirect = process.platform !== 'win32' && !streaming.has(name)
    if (isDirect) rest = rest.subarray(writeSync(DESCRIPTORS[name], rest))
  } catch (error) {
    if (codeOf(error) === 'EPIPE') return
    if (codeOf(error) !== 'EAGAIN') throw error
  }
  if (rest.length === 0) return
  if (!streaming.has(name)) process[name].on('error', throwUnlessClosed)
  streaming.add(name)
  process[name].write(rest)
}

export const print = (...lines: string[]): void => write('stdout', `${lines.join('\n')}\n`)

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2))

/** One line on stderr. The message may hold anybody's text. */
export const warn = (message: string): void => write('stderr', `tiergear: ${printable(message)}\n`)
