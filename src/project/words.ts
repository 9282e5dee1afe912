/** A word or phrase. An open end, written as `*`, may run on into a longer word. */
export type Word = { text: string; isOpenAtStart: boolean; isOpenAtEnd: boolean }

/** Scripts that put no space between words, or join particles to them. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u
const LETTER = /[\p{L}\p{M}]/u

const continuesWord = (character = ''): boolean => LETTER.test(character) && !UNSPACED.test(character)

// Turkish capital İ comes out of toLowerCase() with its dot as a second character.
const folded = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('\u0307', '')
    .replace(/[\s_-]+/g, ' ')

export function wordOf(typed: string): Word {
  const text = folded(typed.replace(/^\*|\*$/g, '')).trim()

  return {
    text,
    isOpenAtStart: typed.startsWith('*') || !continuesWord(text.at(0)),
    isOpenAtEnd: typed.endsWith('*') || !continuesWord(text.at(-1)),
  }
}

function occursIn(text: string, word: Word): boolean {
  for (let at = text.indexOf(word.text); at >= 0; at = text.indexOf(word.text, at + 1)) {
    const startsWord = word.isOpenAtStart || !continuesWord(text[at - 1])
    if (startsWord && (word.isOpenAtEnd || !continuesWord(text[at + word.text.length]))) return true
  }

  return false
}

/** A test of words against one text, which is also read with its `camelCase` names taken apart. */
export function finderIn(text: string): (words: readonly Word[]) => boolean {
  const apart = text.replace(/([a-z])([A-Z])/g, '$1 $2')
  const readings = (apart === text ? [text] : [text, apart]).map(folded)

  return words => words.some(word => readings.some(reading => occursIn(reading, word)))
}
