export type Span = readonly [start: number, end: number]

const LABEL =
  '(?:pass(?:word|wd|phrase)|[_-]pass|pwd|secret|token|credentials?|[_-]auth|(?:api|access|account|private|[_-])key|密码|密碼|パスワード|비밀번호|пароль)'
const QUOTED = String.raw`"(?:[^"\\\r\n]|\\.){1,500}|'[^'\r\n]{1,500}`

/**
 * What to hide is the group `secret`, or else the whole match. Each pattern starts at a literal, and a repetition that
 * can fail is bounded, so the search stays linear on any text.
 */
const PATTERNS: readonly RegExp[] = [
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[\s\S]{0,7000}?-----END [A-Z0-9 ]{1,50}-----|[\w+/=\\\r\n]*)/dg,
  /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|whsec_|shp[a-z]{2}_|dop_v1_|AIza|ya29\.|GOCSPX-|SG\.|pypi-Ag|AGE-SECRET-KEY-|eyJ)[\w.-]{15,}[\w=]/dg,
  /\b(?:(?:npm|hf|gsk|r8)_[A-Za-z0-9]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16})/dg,
  /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<secret>[\w/-]+)/dg,
  /:\/\/[^\s:/]{0,200}:(?!\d+\/)(?<secret>[^\s]{1,200})@/dg,
  /\b(?:authorization|cookie)["']?[ \t]{0,8}:[ \t]{0,8}["']?(?<secret>(?:basic|bearer|token) [^\s"']+|[\w.-]{1,80}=[^\r\n"']+)/dgi,
  /\bbearer (?<secret>[\w.~+/=-]{16,})/dgi,
  /\s(?:-u|--user)[ =]["']?[^\s:]{1,200}:(?<secret>[^\s"']+)/dg,
  /\bmysql\w{0,8} [^\r\n]{0,200}?(?<= )-p(?<secret>\S+)/dg,
  new RegExp(String.raw`--(?:password|token|secret|api-key) (?<secret>${QUOTED}|[^\s-]\S*)`, 'dgi'),
  new RegExp(String.raw`${LABEL}\\?["']?[ \t]{0,8}(?:=>|:=|[:=：])[ \t]{0,8}(?<secret>${QUOTED}|[!-~]{4,})`, 'dgi'),
  // In a sentence, only a value with a digit or a symbol inside: "the password is wrong" is no credential.
  /\b(?:password|passphrase|secret|token|key) (?:is |was )?["'`]?(?<secret>(?=[a-z]{0,40}(?:\d|[!@#$%^&*][!-~]))[!-~]{6,})/dgi,
]

const LONG_RUN = /(?<![\w+/=-])[\w+/=-]{20,}/g
const SYLLABLE = /[A-Z]?[a-z]+|[A-Z]+|\d+/g

/** Names and paths are made of words. A generated key changes between digits, capitals and small letters all the time. */
function looksGenerated(run: string): boolean {
  const syllables = run.match(SYLLABLE) ?? []
  const numbers = syllables.filter(syllable => syllable < 'A').length
  const meanLength = syllables.join('').length / syllables.length
  const isUnbroken = /[A-Za-z\d]{20}/.test(run)
  if (numbers === syllables.length) return false

  return isUnbroken ? meanLength < 2.8 || (numbers >= 2 && meanLength < 5.5) : numbers >= 2 && meanLength < 2.8
}

/** Where `text` holds something like a credential, by start. Spans may overlap. A hash or an id may be taken for one. */
export function findCredentials(text: string): Span[] {
  const spans: Span[] = []
  for (const pattern of PATTERNS) {
    for (const { indices } of text.matchAll(pattern)) {
      const span = indices?.groups?.secret ?? indices?.[0]
      if (span) spans.push(span)
    }
  }
  for (const { 0: run, index } of text.matchAll(LONG_RUN)) {
    if (looksGenerated(run)) spans.push([index, index + run.length])
  }

  return spans.sort(([one], [other]) => one - other)
}
