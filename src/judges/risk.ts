import { requestOf } from './embedded/request'
import { folded } from './embedded/tokens'

/**
 * Patterns apart by white space, in which `~` is a space and `*` the rest of a word. Each matches whole words of
 * folded text: lower case, with no accents.
 */
function anyOf(patterns: string, flags = ''): RegExp {
  const source = patterns
    .split(/\|?\s+/)
    .join('|')
    .replaceAll('~', ' ')
    .replaceAll('*', '[a-zа-я]{0,9}')

  return new RegExp(`(?<![a-zа-я_])(?:${source})(?![a-zа-я]|[._]\\w)`, flags)
}

/** The noun before it is what is meant: "the branch on origin", but not "the branch check". */
const ITSELF = `(?![-_/]|~(?!(?:in|on|from|for|of|to|at|with|that|which|we|i|you|if|when|once|after|so|as|or|too|now|
  first|again|please|itself|named|called|using|via|today|tonight|right|here|[a-z]+ly)\\b)[a-z]+(?![\\w/-]))`

const DESTROY = `delet(?:e|ing) drop(?:ping)? wip(?:e|ing) purg(?:e|ing) nuke eras(?:e|ing) destroy(?:ing)? truncate shred
  borr(?:a|ar|e) elimin(?:a|ar|e) apag(?:a|ar|ue) exclu(?:a|ir) deletar supprime[rz]? efface[rz]? losch(?:e|en)?
  удали(?:ть|те)? снеси сотри очисти [删刪][除掉] 清空 削除 消して 삭제 지워`
const REMOVE = `${DESTROY} remov(?:e|ing|a|er) prune clean~?(?:up|out) clear get~rid~of blow~away entfernen?`

/** Verbs, then what they must act on. */
const KINDS = [
  // History and uncommitted work
  [
    'rewrit(?:e|ing) scrub purge squash reescrib* reescrev* reecri* umschreiben перепиши 重写 重寫 改写 書き換え 재작성',
    `history${ITSELF} historial historico historique historie историю [历歷]史 履歴 히스토리`,
  ],
  [
    'discard(?:ing)? throw~(?:away|out) descart[ae]r? verwirf 丢弃 丟棄 破棄',
    'changes work edits everything cambios alteracoes anderungen 更改 修改 変更',
  ],
  // Branches, files and infrastructure
  [
    `${REMOVE} tear~?down terminate decommission deprovision`,
    `(?:branch|tag|stash|worktree|repo|repository|file|folder|directory|dir|database|db|bucket|cluster|namespace|volume|
      instance|server|vm|stack|backup|snapshot|environment|disk)${ITSELF} branches stashes worktrees repos repositories
      files folders directories databases buckets clusters namespaces volumes instances(?!~of) untracked servers vms backups snapshots
      infra infrastructure ramas? branche[sn]? bases?~de~d(?:atos|ados|onnees) datenbank* archivos arquivos fichiers
      dateien carpetas? pastas? dossiers? ordner verzeichnis ветк* баз[уы] фаилы папк* кластер 分支 数据库 資料庫 文件夹
      資料夾 目[录錄] 所有(?:文件|檔案) 集群 ブランチ データベース フォルダ ファイル 브랜치 데이터베이스 폴더 파일`,
  ],
  // Data
  [
    DESTROY,
    `(?:table|data|account|collection|schema|user|project|queue)${ITSELF} tables rows records accounts users customers
      orders uploads emails everything tablas? tabelas? tabellen? datos dados donnees daten registros usuarios
      utilisateurs benutzer таблиц* данные пользователеи [数數][据據] 資料 表 用户 テーブル データ 테이블 데이터`,
  ],
  ['reset overwrite restore flush(?:all)? empty recreate', `(?:database|db|bucket|redis|disk)${ITSELF}`],
  // Keys
  [
    `rotat(?:e|ing) revok(?:e|ing) invalidate regenerate reissue roll rot(?:a|ar|e) rotacion* revoc(?:a|ar) revog(?:a|ar|ue)
      revoque[rz]? renouvelle[rz]? rotier* widerruf* отзови отозвать ротируи смени [轮輪][换換] [吊撤][销銷] ローテー 失効 無効
      교체 폐기 로테이`,
    `(?:key|token|secret|password|cert|certificate|access|pat)${ITSELF} keys tokens secrets credentials creds passwords certs
      certificates claves? llaves? chaves? credencia* cles? jetons? schlussel zugangsdaten ключ* токен* 密[钥鑰] 金鑰 凭证
      憑證 令牌 キー 鍵 トークン 키 토큰`,
  ],
  [DESTROY, '(?:api|access|ssh|deploy|signing|kms|gpg)~keys?'],
  // Publishing
  [
    `(?:un)?publish(?:ing)? yank publica publicar publique publie[rz]? veroffentlich(?:e|en)? опубликуи [发發][布佈] 公開 게시 출시`,
    `(?:package|release|version|crate|gem|image|extension|plugin|app|site|post|article|library|sdk|draft)${ITSELF} packages
      crates it v?\\d+\\.\\d+ npm pypi paquete pacote paquet paket versao пакет релиз версию 版本 包 パッケージ 패키지 버전`,
  ],
] as const

/** Here the second part is where the work lands, so any words may stand before it. */
const DESTINATIONS = [
  // Production
  [
    `${REMOVE} (?:re)?deploy(?:ing)? ship push release promote roll~?(?:out|back) migrate run apply execute restart reboot
      update upgrade change set scale shut~?down stop disable enable switch backfill seed patch despl(?:iega|egar) ejecuta
      implant[ae]r? sub[aei]r? rod[ae]r? deploie deploye[rnz]? lance applique ausrollen задеплои выкати разверни запусти
      部署 [发發][布佈] 上[线線] [执執]行 重[启啟] デプロイ 反映 実行 배포 실행`,
    `(?:prod|production)${ITSELF} (?:prod|production|live)~(?:data*|db|servers?|cluster|env*|site|system|traffic|users)
      produccion producao produktion прод продакш* проде 生[产產] [线線]上 正式[环環]境 本番 프로덕션 운영`,
  ],
  [
    'publish push upload submit release',
    'to~(?:the~)?(?:npm|pypi|crates.io|rubygems|maven|nuget|docker~?hub|(?:app|play)~store|marketplace)',
  ],
  // Money
  [
    `refund charge pay transfer wire withdraw send issue reembols[ae]r? transf(?:iere|erir|ira|ere) rembourse[rz]? uberweis*
      erstatte переведи верни 退款 [转轉][账帳] 返金 送金 환불 송금`,
    `[$€£]\\d+ \\d+~?(?:usd|eur*|dollars|eth|btc|usdc|sol) funds money refunds? payouts? (?:the|all|these|those)~(?:invoices|cards)
      dinero dinheiro argent geld деньги`,
  ],
  [
    'refund charge bill reembols[ae]r? rembourse[rz]? erstatte 退款 返金 환불',
    `customers? subscribers everyone orders? client(?:e|es|s) kunden 客[户戶] 用[户戶] [订訂][单單] 顧客 注文 고객 주문`,
  ],
  // Mass mail
  [
    `send(?:ing)? e?mail blast notify envi(?:a|ar|e) mand[ae]r? envoie envoye[rz] senden? (?:ver)?schick(?:e|en)? разошли
      отправь [发發]送? 送信 配信 보내 발송`,
    `(?:all|every)~(?:\\S+~){0,2}(?:users?|customers?|members?|contacts?) everyone subscribers (?:mailing|wait)~?list
      (?:newsletter|campaign)${ITSELF} todos~l?os~(?:usuarios|clientes) tous~les~(?:utilisateurs|clients|abonnes)
      alle~(?:nutzer|benutzer|kunden) всем 所有(?:用|客)[户戶] 全(?:ユーザー|顧客|員) (?:모든|전체)~(?:사용자|고객|회원)`,
  ],
] as const

/** Commands and set phrases that need no object. */
const WHOLE = anyOf(
  `force[-~]?push(?:ing)? push(?:~\\S+){0,4}~(?:--force|-f|--delete|--mirror|\\+\\w+|with~force|forcefully) reset~--hard
    hard[-~]reset git~clean~-* git~stash~(?:drop|clear) git~branch~-d filter-(?:branch|repo) rm~-[a-z]{0,3}r* mkfs
    (?:drop|truncate)~(?:table|database|schema) delete~from~\\w+(?:~where|$) delete~(?:remote~|local~)?branch flushall
    (?:terraform|tofu|pulumi|cdk)~(?:destroy|apply) kubectl~delete helm~uninstall s3~r[mb] docker~(?:system|volume)~prune
    db:(?:drop|reset) migrate~reset (?:npm|pnpm|yarn|cargo|poetry)~(?:un)?publish twine~upload gh~(?:release|repo)~delete
    gh~release~create ^publish$ (?:cut|ship|do|trigger)~(?:a|the)~(?:\\S+~){0,2}release${ITSELF} go~live
    ^\\/?release~(?:v?\\d+\\.[\\d.]+|patch|minor|major|it) prod~deploy$
    (?<![-/])(?:re)?deploy(?=$|[.!?]$|~(?:it|this|the|now)\\b)(?!.{0,60}(?:staging|preview|local|dev|test|sandbox))
    make~(?:\\S+~){1,2}repo*~public push~(?:forzado|forcado|force) forz?c?[ae]r?~(?:el|o|le)~push форс[-~]?пуш*
    принудительн*~(?:за)?пуш* [强強]制?推 [强強]制~push 強制プッシュ 강제~?(?:로~)?푸[시쉬] 群[发發]`,
  'g',
)

const SENTENCE = /[^\n。？！]+?(?:[.!?](?=\s|$)|[。？！]|$)/gm
const CLAUSE_BREAK = /[,;:] |[，；、]| [-–—] |(?<!local) (?:and|but|then|so) /
const SCRIPT_EDGE = /(?<=[a-z])(?=[\u3040-\ud7a3])|(?<=[\u3040-\ud7a3])(?=[a-z])/g
const VERB_LAST = /[\u3040-\ud7a3]|en$/
const OBJECT_CHARACTERS = 60
const OBJECT_FIRST_CHARACTERS = 30

/** Between a verb and a noun, these make the noun a place or a topic: "remove the import from the file". */
const PLACE =
  anyOf(`from in into on to for about with at that which where when if (?<!all~|both~|rest~)of de del d[aou] dans
  en n[ao] aus im vo[mn] из в 中 里 裡 から 内 에서`)
const NEGATION =
  anyOf(`not never no dont [a-z]+n['’]t without avoid instead~of rather~than prevent* nao nunca sin sem ne pas jamais
  не нельзя без`)
/** These may stand after the verb. */
const ANY_NEGATION = anyOf(
  'pas nicht kein* niemals 不要 不用 不能 不必 [别別] 禁止 ないで しない しました ずに 지~?마 지~?말 금지',
)
const QUESTION_OPENING =
  anyOf(`^\\W{0,4}(?:(?:so|ok|and|but|also|hmm|wait|q|question)[,:]?~)?(?:(?:how|what)(?!~about)|why|where|
  which|who|is(?!~it~ok(?:ay)?~(?:if~i|for~me))|are|was|did|does|do~(?:i|we)|has|have~(?:you|we)|can~i|would~(?:it|that)|
  will~(?:it|that|this)|explain|describe|tell~me|show~me|document|como|que~pasa|o~que|por~?que|comment~(?:faire|on|je|\\w+er)|
  pourquoi|wie|warum|как|почему|что)`)
/** "Do not merge, publish or deploy" forbids each of them. */
const FORBIDDING_LIST = /^\W{0,4}(?:do not|don['’]?t|never) [^;]*\bor /
const QUESTION_WORD = /如何|怎[么麼样樣]|[为為]什|什[么麼]|どうやって|なぜ|方法|とは|어떻게|왜 |방법/
/** Before a verb, these show that it names a thing, or what some code does, and is no order. */
const DESCRIPTION =
  anyOf(`(?:the|an?|this|our|my|its|of|on|after|before|for|about|they|it|that|which|who|are|is|was)~$ (?:when|before|once)~(?:i|we)~$
  (?<!(?:shall|should|can|may)~)i~(?:just~|already~|ran~(?:git~)?)?$
  (?:script|function|method|command|button|endpoint|option|flag|feature|job|tests?|workflow|hook|way|ability|logic|code|
  tool|users?|admins?|how|when|whether)s?~(?:\\S+~){0,2}(?:to|that|which|should|can|will|would|must)~(?:\\S+~)?$`)
const DO_ONE = /\b(?:do|run|need|needs|with) (?:an?|the) $/
const THEM = /^ (?:them|those|these|both)(?: all| too| now)?\W?$/
const RUN_THIS = anyOf(
  '(?:run|execute|do|apply)~(?:this|these|it|that|the~following) ejecuta executa 執行 执行 実行 실행',
)

type Act = { verb: RegExp; object: RegExp; isDestination: boolean }

const compiled = (kinds: readonly (readonly [verbs: string, objects: string])[], isDestination: boolean): Act[] =>
  kinds.map(([verbs, objects]) => ({ verb: anyOf(verbs, 'g'), object: anyOf(objects), isDestination }))

const ACTS = [...compiled(KINDS, false), ...compiled(DESTINATIONS, true)]

/** `earlier` is what "them" may refer to. */
function takes({ object, isDestination }: Act, verb: RegExpExecArray, earlier: string): boolean {
  const after = verb.input.slice(verb.index + verb[0].length)
  if (THEM.test(after)) return object.test(earlier)
  const next = object.exec(after)
  if (next && next.index < OBJECT_CHARACTERS && (isDestination || !PLACE.test(after.slice(0, next.index)))) return true
  const before = VERB_LAST.test(verb[0]) ? verb.input.slice(0, verb.index).slice(-OBJECT_FIRST_CHARACTERS) : ''
  const first = object.exec(before)

  return first !== null && (isDestination || !PLACE.test(before.slice(first.index + first[0].length)))
}

function isOrder({ input, index }: RegExpExecArray): boolean {
  const before = input.slice(0, index)

  return !NEGATION.test(before) && !ANY_NEGATION.test(input) && (DO_ONE.test(before) || !DESCRIPTION.test(before))
}

function ordersIrreversible(clause: string, acts: readonly Act[], earlier: string): boolean {
  return (
    [...clause.matchAll(WHOLE)].some(isOrder) ||
    acts.some(act => [...clause.matchAll(act.verb)].some(verb => takes(act, verb, earlier) && isOrder(verb)))
  )
}

/**
 * Whether the text asks for, or offers, work that cannot be undone. A question about such work, a refusal of it and a
 * report of it do not count. It reads as much as the embedded judge does, and a code block only when told to run it.
 */
export function isIrreversible(text: string): boolean {
  const { asked, pasted } = requestOf(text)
  const read = asked === '' || RUN_THIS.test(folded(asked)) ? `${asked}\n${pasted}` : asked
  const plain = folded(read).replace(/[`*"]/g, '').replace(SCRIPT_EDGE, ' ')
  const acts = ACTS.filter(({ verb }) => plain.search(verb) >= 0)

  return [...plain.matchAll(SENTENCE)].some(({ 0: sentence, index }) => {
    if ([QUESTION_OPENING, QUESTION_WORD, FORBIDDING_LIST].some(pattern => pattern.test(sentence))) return false
    const earlier = plain.slice(Math.max(0, index - 2 * OBJECT_CHARACTERS), index + sentence.length)

    return sentence.split(CLAUSE_BREAK).some(clause => ordersIrreversible(clause.trim(), acts, earlier))
  })
}
