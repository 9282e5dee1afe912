import { familyOf, modelOf } from '../core/models'

/** One request's tokens, by what each kind costs. */
export type Tokens = {
  input: number
  output: number
  cacheRead: number
  write5m: number
  write1h: number
  isFast?: boolean
  isUsOnly?: boolean
  /** Dollars that the request cost on any model: an advisor's, and web searches. */
  extra?: number
}

/** A response's token counts as Claude Code reports them. */
export type Usage = {
  input_tokens: number
  output_tokens: number
  cache_read_input_tokens?: number | null
  cache_creation_input_tokens?: number | null
  /** The part of the cache write that lasts an hour. The rest lasts five minutes. */
  ephemeral_1h_input_tokens?: number | null
}

const WRITE_5M_FACTOR = 1.25
const WRITE_1H_FACTOR = 2
export const US_ONLY_FACTOR = 1.1
export const WEB_SEARCH_PRICE = 0.01

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, write5m: 0, write1h: 0 }

export function tokensOf(usage: Usage, writtenForAnHour = usage.ephemeral_1h_input_tokens): Tokens {
  const written = usage.cache_creation_input_tokens ?? 0
  const write1h = Math.min(written, writtenForAnHour ?? 0)

  return {
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    write5m: written - write1h,
    write1h,
  }
}

/** The part of a prompt that is in the cache once the request is over. */
export const cachedSize = (tokens: Tokens): number => tokens.cacheRead + tokens.write5m + tokens.write1h

export const promptSize = (tokens: Tokens): number => tokens.input + cachedSize(tokens)

/** US dollars at list prices. Undefined for a model that the table lacks. */
export function priceOf(modelId: string, tokens: Tokens): number | undefined {
  const model = modelOf(modelId)
  if (!model) return undefined
  const prices = model.long && promptSize(tokens) > model.long.overTokens ? model.long.prices : model.prices
  const input = tokens.input + tokens.write5m * WRITE_5M_FACTOR + tokens.write1h * WRITE_1H_FACTOR

  const listed = (input * prices.input + tokens.cacheRead * prices.cacheRead + tokens.output * prices.output) / 1e6
  const rate = ((tokens.isFast && model.fastFactor) || 1) * (tokens.isUsOnly ? US_ONLY_FACTOR : 1)

  return listed * rate + (tokens.extra ?? 0)
}

/** For a decision, which cannot do without a price: a model that the table lacks goes by its family's, or Opus's. */
export const estimatedPriceOf = (model: string, tokens: Tokens): number =>
  priceOf(model, tokens) ?? priceOf(familyOf(model) ?? 'opus', tokens) ?? 0
