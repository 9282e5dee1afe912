/** How much a piece of text should stand out. Each surface maps it to its theme. */
export type Tone = 'quiet' | 'plain' | 'accent' | 'warning'

export type Span = { text: string; tone: Tone }

/** Anything that may stand where a span is left out. */
type MaybeSpans = Span[] | false | undefined | ''

export const span = (tone: Tone, text: string | false | undefined): Span[] => (text ? [{ text, tone }] : [])

export const textOf = (spans: readonly Span[]): string => spans.map(({ text }) => text).join('')

/** The groups that are present, with a quiet separator between them. */
export function joined(separator: string, ...groups: MaybeSpans[]): Span[] {
  return groups
    .map(group => group || [])
    .filter(group => group.length > 0)
    .flatMap((group, index) => (index > 0 ? [...span('quiet', separator), ...group] : group))
}
