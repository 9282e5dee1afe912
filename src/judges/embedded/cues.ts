import { mix, type Token, tokensOf } from './tokens'

/**
 * Words that mean alike, so that what is learnt from one carries to the others and to other languages. They have no
 * weights of their own: training decides what each family is worth. An entry matches by the stems of its first two
 * tokens, and `_` joins the words of a phrase.
 */
const FAMILIES = {
  design: `design redesign architecture architect rearchitect brainstorm strategy tradeoff trade_off pros approach
    alternatives rethink roadmap rfc prd proposal propose weigh diseña diseñar diseño rediseña arquitectura estrategia
    enfoque conçois concevoir conception repenser approche compromis entwirf entwerfen entwurf konzept konzipiere
    ansatz ansätze projete projetar desenhe arquitetura abordagem progetta 设计 設計 架构 架構 方案 权衡 策略
    アーキテクチャ 方針 トレードオフ 설계 아키텍처 전략 спроектируй архитектура стратегия подход`,
  plan: `plan plans planning spec specs phase phases milestone epic planifica plano planeje planejar fase fases plane
    计划 計劃 計畫 规划 規劃 阶段 階段 計画 仕様 フェーズ 계획 플랜 план спланируй`,
  concurrency: `race races deadlock livelock concurrency mutex thread threads thread_safe atomic atomically lock_free
    locking contention distributed consensus raft paxos idempotent replication replica replicas shard sharding
    failover linearizable exactly_once split_brain partition consistency carrera interbloqueo hilos interblocage
    verteilt nebenläufig corrida concorrência 竞态 競態 死锁 死鎖 并发 並發 併發 分布 分散 线程 一致 幂等 競合 並行 排他
    デッドロック スレッド 경쟁 동시성 교착 데드락 분산 스레드 гонка дедлок распределенный многопоточный`,
  elusive: `intermittent flaky sporadic randomly occasionally sometimes nondeterministic root_cause leak leaks leaking
    corrupt hangs freezes segfault under_load data_loss reproduce heisenbug a_veces aleatoriamente fuga causa_raíz
    parfois fuite cause_racine manchmal gelegentlich ursache speicherleck às_vezes vazamento 偶发 偶尔 偶爾 间歇 根因
    根本 泄漏 洩漏 丢失 随机 時々 断続 原因 リーク 간헐 가끔 원인 누수 유실 иногда утечка причину`,
  investigate: `investigate debug debugging diagnose figure_out track_down analyze analyse research dig troubleshoot
    depura analiza enquête déboguer untersuche analise 排查 调查 調查 分析 研究 定位 調査 デバッグ 조사 분석 디버깅
    разберись исследуй проанализируй`,
  security: `security vulnerability vulnerabilities exploit threat injection xss csrf ssrf auth authentication oauth
    encryption cryptography privilege payment payments billing tenant seguridad sécurité faille sicherheit
    schwachstelle segurança autenticación 安全 漏洞 认证 加密 支付 セキュリティ 脆弱 認証 決済 보안 취약점 인증 결제
    безопасность уязвимость`,
  overhaul: `migrate migration rewrite overhaul restructure refactor refactoring from_scratch downtime monolith
    microservices migra migrar migrer migriere reescribe réécris refonte reescreva refatore 迁移 遷移 重构 重構 重写
    移行 リファクタリング 마이그레이션 리팩토링 재작성 миграция перепиши рефакторинг`,
  performance: `performance latency throughput bottleneck optimize optimise slow scalable scalability scaling
    rendimiento lento lent lente langsam leistung desempenho otimize gargalo 性能 效能 延迟 瓶颈 优化 優化 パフォーマンス
    最適 성능 최적화 병목 производительность оптимизируй`,
  thorough: `thorough thoroughly comprehensive exhaustive deep deeply in_depth carefully ultrathink think_hard entire
    whole codebase end_to rigorous prove proof formally a_fondo profundidad approfondi gründlich gesamte minuciosa
    全面 彻底 徹底 深入 仔细 仔細 整个 整個 证明 全体 証明 철저히 전체 깊이 신중하게 тщательно`,
  review: `review reviews reviewing audit audita auditoría auditar revisa revise revisão revue relis überprüfe prüfe
    审查 審查 审计 评审 レビュー 監査 리뷰 검토 ревью аудит`,
  build: `implement build create add feature support integrate añade agrega crea ajoute crée füge erstelle baue
    adicione crie 实现 實現 實作 添加 新增 功能 実装 追加 機能 구현 추가 기능 реализуй добавь`,
  git: `commit commits push pushed merge merged pr branch stash checkout tag git pull commite committe pushe pousse
    rama branche 提交 推送 合并 分支 コミット プッシュ マージ ブランチ 커밋 푸시 머지 브랜치 закоммить запушь коммит`,
  small: `typo typos rename bump spelling whitespace indent comment readme changelog lint wording label color colour
    padding margin font title renombra errata renomme coquille tippfehler benenne renomeie 错字 錯字 改名 注释 颜色 改成
    タイポ 誤字 오타 이름 주석 опечатка переименуй`,
  run: `run rerun show list print open start restart stop kill install ejecuta muestra lista lance affiche liste führe
    zeige zeig starte rode mostre 运行 執行 列出 显示 打开 実行 表示 실행 보여줘 запусти покажи`,
  greeting: `hi hello hey thanks thank thx bye morning cheers hola gracias bonjour salut merci hallo danke olá oi
    obrigado obrigada valeu ciao grazie 你好 谢谢 謝謝 こん あり 안녕 고마워 감사 привет спасибо`,
  approval: `yes yep yeah yup ok okay sure go_ahead do_it proceed continue approved lgtm sounds_good agreed sí dale
    adelante hazlo oui vas_y d_accord ja weiter mach sim pode prossiga 继续 繼續 好的 可以 开始 開始 はい 続け 進め
    네 응 계속 진행 좋습니다 да давай продолжай`,
  failure: `error errors fail fails failed failing failure broken bug bugs crash crashes exception
    falla fallo erreur échoue fehler kaputt erro falha 错误 錯誤 报错 失败 失敗 エラー バグ
    에러 오류 실패 버그 ошибка падает`,
  again: `still again same_error same_issue same_problem persists keeps nope sigue todavía toujours encore immer_noch
    wieder ainda 还是 還是 仍然 依然 まだ 여전히 아직 снова опять`,
  rejection: `not_work not_working doesn_t didn_t isn_t not_what not_fixed no_change no_luck nothing_happens you_broke
    wrong incorrect worse revert no_funciona marche_pas funktioniert_nicht não_funciona 不行 不对 不對 没用 沒用 안_돼요
    안_됩니다 не_работает`,
  elsewhere: `unrelated new_task new_topic next_task different_topic different_task different_thing something_else
    completely_different switching_gears moving_on separate_question otra_cosa autre_chose anderes_thema outra_coisa 换个
    換個 別件`,
  lookup: `how_many how_much where_is where_are where_s which what_s what_is what_time what_version what_branch stand_for
    cuántos dónde combien wie_viele wo_ist quantos onde 多少 哪里 哪裡 哪个 どこ 어디 сколько где`,
  explain: `explain describe summarize summarise summary mean means difference explica explique erkläre 解释 解釋 说明 說明
    説明 설명 объясни`,
  why: `why por_qué pourquoi warum wieso 为什 為什 なぜ 왜 почему`,
} as const

const ENTRIES = Object.values(FAMILIES)
const CUE_FAMILIES = ENTRIES.length
const ELSEWHERE = ENTRIES.indexOf(FAMILIES.elsewhere)
const ANNOUNCING_TOKENS = 4

let familyByStem: Map<number, number> | undefined

// Thirty bits stay a small integer in the engine, which keeps the map fast.
const keyOf = (first: Token, second?: Token): number => (second ? mix(first.stem, second.stem) : first.stem) >> 2

function indexFamilies(): Map<number, number> {
  const index = new Map<number, number>()
  ENTRIES.forEach((entries, family) => {
    for (const entry of entries.split(/\s+/)) {
      const [first, second] = tokensOf(entry)
      if (first) index.set(keyOf(first, second), family)
    }
  })

  return index
}

/** How many different cues of each family the tokens hold. */
export function countCues(tokens: readonly Token[]): number[] {
  familyByStem ??= indexFamilies()
  const counts = new Array<number>(CUE_FAMILIES).fill(0)
  const seen = new Set<number>()
  for (const [at, token] of tokens.entries()) {
    const pair = keyOf(token, tokens[at + 1])
    const key = familyByStem.has(pair) ? pair : keyOf(token)
    const family = familyByStem.get(key)
    if (family === undefined || seen.has(key)) continue
    seen.add(key)
    counts[family] = (counts[family] ?? 0) + 1
  }

  return counts
}

/** "Unrelated: ..." changes the subject. The same words later in a sentence seldom do. */
export function announcesNewTask(tokens: readonly Token[]): boolean {
  return Boolean(countCues(tokens.slice(0, ANNOUNCING_TOKENS))[ELSEWHERE])
}
