import { EFFORTS, type Effort, oneOf } from '../core/tiers'

const CONFIRMATION = /^\W*(Set (model|effort)|Effort level set)/i

/** Whether the output of `/model` or `/effort` tells of a choice made, as against one cancelled, refused or only looked at. */
export const isManualChange = (output: string): boolean => CONFIRMATION.test(output)

export const isModelChange = (output: string): boolean => /^\W*Set model/i.test(output)

const EFFORT_CHOSEN = /^\W*(?:Set effort level to|Effort level set to|Set model to .* with) \W?([a-z]+)/

/** The effort that such an output tells of, if it tells of one. `auto` is the user giving up their own. */
export function effortChosenIn(output: string): Effort | 'auto' | undefined {
  return oneOf([...EFFORTS, 'auto'] as const, EFFORT_CHOSEN.exec(output)?.[1])
}

/** What a command printed, if that is what a row of the transcript holds. */
export const commandOutputIn = (row: unknown): string | undefined =>
  /^<local-command-stdout>(.*)/.exec(String(row))?.[1]

/** The host writes a command and its output as tagged user rows. */
export const isCommandRow = (text: string): boolean => /^<(local-)?command-/.test(text)
