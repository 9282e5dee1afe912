/**
 * `password`: hardly ever means anything else. `short`: is a password's label in a name (`DB_PASS`, `pw:`), and is often
 * just a word ("the tests pass"). `key`: labels a generated value, which stands close by.
 */
export type Label = 'password' | 'short' | 'key'

export const UNSPACED_LABELS = '密码|密碼|口令|パスワード|暗証番号|合言葉|비밀번호|비번|패스워드|암호|รหัสผ่าน'

const PASSWORD = [
  'p[a@]ss[ _-]?(?:w[o0]?r?[dt]|phrase|code|ord)|ps?word|pswd|securestring|identified (?:by|with)',
  'kennw[oö]rt|wachtwoord|lösenord|adgangskode|salasana|jelsz[oó]|has[lł]o|heslo|lozink|geslo|contrase[nñ]|senha',
  'contrasenya|mots? de passe|palavra-passe|parol[aă]|[sş]ifre|kata (?:sandi|laluan)|mật khẩu',
  'парол|лозинк|κωδικ|סיסמ|كلمة (?:ال)?(?:مرور|سر)|رمز عبور|گذرواژه|पासवर्ड',
  UNSPACED_LABELS,
].join('|')
const SHORT =
  '[a-z]*(?<!by|com|sur|tres|over|under)pass(?:in|out)?|[a-z]*pwd?|psk|psw|mdp|clave|[a-z]*secrets?|creds?|credentials?|credenciales|credenciais|zugangsdaten|identifiants'
const KEY =
  '[a-z]*token|pin|(?:api|access|account|private|secret|licen[cs]e|app|auth)key|[a-z]+ (?:key|auth)$|密钥|秘钥|令牌'

/** Labels of several words, which are read as one. */
export const PHRASE =
  'identified (?:by|with)|secret [0-9](?= )|pass (?:phrase|word|code)|mots? de passe|kata (?:sandi|laluan)|mật khẩu|كلمة (?:ال)?(?:مرور|سر)|رمز عبور|(?:api|access|private|secret|licen[cs]e|encryption|signing|recovery) key'

const IS_PASSWORD = new RegExp(PASSWORD, 'iu')
const IS_SHORT = new RegExp(`(?:^| )(?:${SHORT})(?: |$)`)
const IS_KEY = new RegExp(`(?:^| )(?:${KEY})(?: |$)`)
const SYLLABLE = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+/gu

/** Matches whatever holds a label, and more. It spares most texts and most words a closer look. */
export const MAY_HOLD_LABEL = new RegExp(
  `${PASSWORD}|pass|pw|ps[kw]|pin|mdp|clave|secret|cred|zugang|identifiants|token|key|auth|钥|令牌`,
  'i',
)

/** The kind of label that a word or an identifier holds, in any letter case and with any joints. */
export function labelIn(name: string): Label | undefined {
  if (!MAY_HOLD_LABEL.test(name)) return undefined
  if (IS_PASSWORD.test(name)) return 'password'
  const words = (name.match(SYLLABLE) ?? []).join(' ').toLowerCase()
  if (IS_SHORT.test(words)) return 'short'

  return IS_KEY.test(words) ? 'key' : undefined
}
