const NAMED: Record<string, string> = {
  Enter: '\r',
  Escape: '\x1b',
  Tab: '\t',
  BTab: '\x1b[Z',
  Space: ' ',
  BSpace: '\x7f',
  Up: '\x1b[A',
  Down: '\x1b[B',
  Right: '\x1b[C',
  Left: '\x1b[D',
  Home: '\x1b[H',
  End: '\x1b[F',
  PageUp: '\x1b[5~',
  PageDown: '\x1b[6~',
}

/** What a terminal sends for a named key, for Control (`C-u`) or Alt (`M-p`) with a key, or for any other text. */
export function inputFor(key: string): string {
  if (/^C-[a-z]$/.test(key)) return String.fromCharCode(key.charCodeAt(2) & 0x1f)
  if (/^M-./.test(key)) return `\x1b${inputFor(key.slice(2))}`

  return NAMED[key] ?? key
}
