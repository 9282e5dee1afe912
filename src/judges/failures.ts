import { objectIn, valueAt } from '../core/json'
import { PRESETS, type ServerName } from './presets'

/** Every reason is made of our own words: a server's error may echo the prompt or the key. */
export type Failure = { reason: string; isPromptsFault?: boolean }

export const TOO_LONG: Failure = { reason: 'found the prompt too long', isPromptsFault: true }
export const NOT_MASKED: Failure = { reason: 'not asked: the text could not be masked', isPromptsFault: true }
export const NOT_A_VERDICT: Failure = { reason: 'answered with no usable verdict: check its address and model' }

const OVERFLOW_CODES: readonly unknown[] = [
  'max_tokens_exceeded',
  'STATE_TRUNCATED',
  'INPUT_TOO_LONG',
  'REQUEST_TOO_LARGE',
]

export const timedOut = (timeoutMs: number): Failure => ({ reason: `timed out after ${timeoutMs}ms` })

export function failureOfReply(status: number, text: string, hasKey: boolean): Failure {
  const body = objectIn(text)
  const code = valueAt(body, 'code') ?? valueAt(body, 'detail', 'error_type')
  const isKevOverflow = status === 422 && code === undefined && typeof valueAt(body, 'detail') === 'string'
  const because = (reason: string): Failure => ({ reason: `${reason} (HTTP ${status})` })

  if (status === 413 || isKevOverflow || OVERFLOW_CODES.includes(code)) return TOO_LONG
  if (status === 403 && text.trimStart().startsWith('<')) {
    return { ...because('had this prompt blocked by a firewall'), isPromptsFault: true }
  }
  if (code === 'FORBIDDEN') return because('refused the host name: check its allowed hosts')
  if (code === 'MODEL_NOT_FOUND') return because('lacks the model: pull it, or name another')
  if (code === 'MODEL_LOAD_FAILED') return because("could not load the model: see the server's log")
  if (status === 401 || status === 403) {
    return because(hasKey ? 'refused the API key: check it' : 'needs an API key: set one for its address')
  }
  if (status === 402) return because('has no credits: top up the account')
  if (status === 404 || status === 405) return because('is not at that address: check it')
  if (status === 429) return because('is rate limited: try later')
  if (status === 408 || status === 503 || status === 529) return because('is overloaded: try later')
  if (status >= 500) return because('had a server error: try later')
  if (status >= 400) return because("refused the request: check the model's name")
  if (status >= 300) return because('redirected, which is not followed: set the final address')

  return because('answered with no verdict: check its address')
}

/** Node puts the cause in `code`, and the host puts it in the message. */
export function failureOfError(error: unknown, name: ServerName, isPresetAddress: boolean): Failure {
  const clues = `${valueAt(error, 'code')} ${valueAt(error, 'message')}`
  if (/ECONNREFUSED|ConnectionRefused|unable to connect/i.test(clues)) {
    return { reason: `not running: ${isPresetAddress ? PRESETS[name].whenDown : 'start it, or check its address'}` }
  }
  if (/ENOTFOUND|EAI_AGAIN/.test(clues)) return { reason: 'not found: check the network and its address' }
  if (/CERT|SSL|TLS|certificate/.test(clues)) return { reason: 'has no trusted TLS connection: check its certificate' }
  if (/ECONNRESET|EPIPE|UND_ERR_SOCKET|socket.*closed/i.test(clues)) return { reason: 'dropped the connection' }
  if (/EXCEEDED_MAX_SIZE/.test(clues)) return NOT_A_VERDICT

  return { reason: 'not reached: check the network, the proxy and its address' }
}
