import { FULL_ROOM, type Room } from './disclosure'
import { BRIEF_RUBRIC, FULL_RUBRIC, type Rubric } from './rubric'

export type ServerName = 'jev' | 'laya' | 'kev'
type KeyVariable = 'TYPESAFE_API_KEY' | 'OLLAYA_API_KEY' | 'KEV_API_KEY'

type Timeouts = { firstTurnMs: number; laterMs: number }

type Preset = Timeouts & {
  baseUrl: string
  model: string
  keyVariable: KeyVariable
  isKeyRequired: boolean
  /** What to do when nothing listens at `baseUrl`. */
  whenDown: string
  rubric: Rubric
  /** Tried in order while the server says that the text is too long for it. */
  rooms: readonly Room[]
}

/** What TypeSafe's SDKs read beside the key. Users of a compatible server set them, with a key that is a dummy. */
export const ADDRESS_VARIABLE = 'TYPESAFE_BASE_URL'
export const MODEL_VARIABLE = 'TYPESAFE_DEFAULT_MODEL'

export const HAIKU_TIMEOUTS: Timeouts = { firstTurnMs: 2000, laterMs: 1200 }

export const PRESETS: Record<ServerName, Preset> = {
  jev: {
    baseUrl: 'https://api.typesafe.ai',
    model: 'jev-latest',
    keyVariable: 'TYPESAFE_API_KEY',
    isKeyRequired: true,
    firstTurnMs: 2000,
    laterMs: 1200,
    whenDown: 'check the network',
    rubric: FULL_RUBRIC,
    rooms: [FULL_ROOM],
  },
  laya: {
    baseUrl: 'http://localhost:11435',
    model: 'laya',
    keyVariable: 'OLLAYA_API_KEY',
    isKeyRequired: false,
    firstTurnMs: 3000,
    laterMs: 2500,
    whenDown: 'start it with `ollaya run laya`',
    rubric: BRIEF_RUBRIC,
    // About 1,100 characters of English fit beside the question, and far fewer of a stack trace.
    rooms: [
      { prompt: 400, firstPrompt: 80, lastReply: 200, olderText: 80, exchanges: 1, tools: 3 },
      { prompt: 250, firstPrompt: 0, lastReply: 0, olderText: 0, exchanges: 0, tools: 0 },
    ],
  },
  kev: {
    baseUrl: 'http://localhost:8009',
    model: 'kev-latest',
    keyVariable: 'KEV_API_KEY',
    isKeyRequired: false,
    firstTurnMs: 3000,
    laterMs: 2000,
    whenDown: 'start Kev with --port 8009',
    rubric: FULL_RUBRIC,
    // The smaller models are validated to 8,192 tokens, and a Chinese character can be one token.
    rooms: [{ ...FULL_ROOM, prompt: 2000 }],
  },
}
