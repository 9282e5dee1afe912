import { findLabelled } from './labelled'
import type { Stretch } from './words'

const ARGUMENT = String.raw`"[^"\r\n]{1,200}|'[^'\r\n]{1,200}|[^\s-]\S*`
/** Commands that take a password after a flag of one letter. */
const CLIENT =
  'login|sshpass|(?:redis|valkey)-cli|mongo[a-z]*|mysql[a-z]*|mariadb|sqlcmd|ldap[a-z]+|(?:un)?zip|7za?|(?:un)?rar|ipmitool|ssh-keygen|mosquitto_[ps]ub'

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
  /:(?<=[\w]:)(?!\d*\/)(?<secret>[^\s:]{1,100})@(?:tcp|unix|\(|[a-z\d[])/dgi,
  /\b(?:sqlplus|expdp|impdp|rman|conn(?:ect)?|jdbc:oracle:\w{1,8}:)[^\r\n/]{1,60}\/(?<secret>[^\s/@]{1,100})@/dgi,
  new RegExp(
    String.raw`(?:\b(?:${CLIENT})\b|\s(?:-[uU]|--user(?:name)?)\b)[^\r\n]{0,200}?(?<= )-[pPawN] ?(?<secret>${ARGUMENT})`,
    'dg',
  ),
  new RegExp(`--(?:token|api-key) (?<secret>${ARGUMENT})`, 'dgi'),
  // The arguments of a call that signs in, from the second if it is quoted.
  /(?:log_?[io]n|sign_?in|auth|connect|\bpdo|mysqli|wifi\.begin)\w{0,30} ?[=:]? ?[([][^()\r\n]{0,200}?, ?(?<secret>["'][^\r\n]{0,200}["'])/dgi,
  /\bb?crypt\.\w{1,20}\(b?["'](?<secret>[^"'\r\n]{1,200})/dg,
  // What follows a user's name where a password is expected.
  /\b(?:(?:log ?in|account|user(?:name)?)(?::| is| with| as) [^\s/]{1,80} ?\/|(?:log(?:ged)?|sign(?:ed)?) ?in (?:as|with) \S{1,80} (?:with|using|\/)|u: ?\S{1,80} \/?p:) ?(?<secret>\S+)/dgi,
  /(?:\b(?:net user|add_user) \S{1,80} |\s-U ?[^\s%]{1,80}%|^[\w.*-]{1,200}:\d{2,5}:[\w*-]{1,80}:[\w*-]{1,80}:|^AUTH )(?<secret>\S+)/dgm,
  /\becho (?<secret>[^|\r\n]{1,200})\| ?sudo -S/dg,
  // In a sentence, only a value with a digit or a symbol inside: "the key is wrong" is no credential.
  /\b(?:secret|token|key|pin) (?:is |was |to )?["'`]?(?<secret>(?=[a-z]{0,40}(?:\d|[!@#$%^&*][!-~]))[!-~]{6,}|\d{4,})/dgi,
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
export function findCredentials(text: string): Stretch[] {
  const spans = findLabelled(text)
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
