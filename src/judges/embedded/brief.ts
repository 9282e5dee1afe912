import type { Verdict } from '../../core/verdict'
import type { Cues } from './cues'
import { type Lexicon, scoresOf } from './lexicon'
import { type Fit, isRecognised, type Model } from './model'
import { verdictOf } from './regression'
import { readRequest } from './signals'
import { type Passage, promptPassage, titleTermsOf } from './terms'

/** The task that a subagent is given. `agent` is the subagent's type. */
export type Brief = { agent: string; description?: string; prompt: string }

/** `signals` are the brief's shape, and what the lexicon of typed prompts makes of its body and its title. */
export type BriefReading = { body: Passage; titleTerms: readonly number[]; signals: readonly number[] }

/** The training briefs were cut to this length. */
const LONGEST_BRIEF = 4000
const TITLE_CHARACTERS = 200

export function readBrief({ agent, description = '', prompt }: Brief, cues: Cues, ofPrompts: Lexicon): BriefReading {
  const { passage: body, shape } = readRequest(prompt, cues)
  const title = promptPassage([description, agent].map(text => text.slice(0, TITLE_CHARACTERS)).join(' '), cues)
  const size = Math.log1p(Math.min(prompt.length, LONGEST_BRIEF))
  const scores = [body, title].flatMap(({ terms }) => scoresOf(ofPrompts, terms))

  return { body, titleTerms: titleTermsOf(title), signals: [...shape, size, Number(agent === 'Explore'), ...scores] }
}

export function briefVerdictOf({ lexicon, regression }: Fit, { body, titleTerms, signals }: BriefReading): Verdict {
  return verdictOf(regression, signals.concat(scoresOf(lexicon, body.terms), scoresOf(lexicon, titleTerms)))
}

export function rateBriefWith(prompts: Model, briefs: Fit, brief: Brief): Verdict | undefined {
  const reading = readBrief(brief, prompts.cues, prompts.lexicon)

  return isRecognised(prompts, reading.body.tokens, false) ? briefVerdictOf(briefs, reading) : undefined
}
