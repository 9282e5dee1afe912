/**
 * Words that mean alike, so that what is learnt from one carries to the others and to other languages. They have no
 * weights of their own: training decides what each family is worth. An entry matches by the stems of its first two
 * tokens, and `_` joins the words of a phrase. A word may be in several families.
 */
export const FAMILIES = {
  elsewhere: `unrelated new_task new_topic next_task different_topic different_task different_thing different_question
    completely_different switching_gears switching_topics changing_topic off_topic separate_question separate_task
    otra_cosa nueva_tarea nouvelle_tâche neue_aufgabe nova_tarefa другая_тема новая_задача autre_chose anderes_thema outra_coisa
    换个 換個 別件`,
  design: `design redesign architecture architect rearchitect brainstorm strategy tradeoff trade_off pros approach
    alternatives rethink roadmap rfc prd proposal propose weigh diseña diseñar diseño rediseña arquitectura
    estrategia enfoque conçois concevoir conception repenser approche compromis entwirf entwerfen entwurf konzept
    konzipiere ansatz ansätze projete projetar desenhe arquitetura abordagem progetta 设计 設計 架构 架構 方案 权衡
    策略 アーキテクチャ 方針 トレードオフ 설계 아키텍처 전략 спроектируй архитектура стратегия подход architectural
    designing rearchitecting blueprint adr design_doc ideation reimagine conceive 构思 構思 重新 구상 재설계 desenho`,
  plan: `plan plans planning spec specs phase phases milestone epic planifica plano planeje planejar fase fases plane
    计划 計劃 計畫 规划 規劃 阶段 階段 計画 仕様 フェーズ 계획 플랜 план спланируй planned implementation_plan
    the_plan a_plan breakdown break_down scope scoping specification 规格 規格 스펙 기획 especificação planejamento
    planificación planung`,
  concurrency: `race races deadlock livelock concurrency mutex thread threads thread_safe atomic atomically lock_free
    locking contention distributed consensus raft paxos idempotent replication replica replicas shard sharding
    failover linearizable exactly_once split_brain partition consistency carrera interbloqueo hilos interblocage
    verteilt nebenläufig corrida concorrência 竞态 競態 死锁 死鎖 并发 並發 併發 分布 分散 线程 一致 幂等 競合 並行
    排他 デッドロック スレッド 경쟁 동시성 교착 데드락 분산 스레드 гонка дедлок распределенный многопоточный
    concurrent concurrently racy toctou reentrant semaphore lock locks optimistic simultaneously at_once ordering
    out_of eventual backpressure 同时 锁 鎖 동시 락 concorrente concurrente`,
  elusive: `intermittent flaky sporadic randomly occasionally sometimes nondeterministic root_cause leak leaks
    leaking corrupt hangs freezes segfault under_load data_loss reproduce heisenbug a_veces aleatoriamente fuga
    causa_raíz parfois fuite cause_racine manchmal gelegentlich ursache speicherleck às_vezes vazamento 偶发 偶尔
    偶爾 间歇 根因 根本 泄漏 洩漏 丢失 随机 時々 断続 原因 リーク 간헐 가끔 원인 누수 유실 иногда утечка причину
    intermittently sporadically flake flakes flakiness random inconsistently only_on only_in only_when only_happens
    in_production silently segv sigsegv oom panic deadlocked 有时 有時 莫名 机率 概率 종종 때때로 intermitente`,
  investigate: `investigate debug debugging diagnose figure_out track_down analyze analyse research dig troubleshoot
    depura analiza enquête déboguer untersuche analise 排查 调查 調查 分析 研究 定位 調査 デバッグ 조사 분석 디버깅
    разберись исследуй проанализируй investigation investigating diagnosis find_out get_to dig_into deep_dive
    what_happened went_wrong trace_through 查一 查查 找出 追查 诊断 파악 살펴 investigue investiga pesquisa`,
  security: `security vulnerability vulnerabilities exploit threat injection xss csrf ssrf auth authentication oauth
    encryption cryptography privilege payment payments billing tenant seguridad sécurité faille sicherheit
    schwachstelle segurança autenticación 安全 漏洞 认证 加密 支付 セキュリティ 脆弱 認証 決済 보안 취약점 인증 결제
    безопасность уязвимость secure insecure harden hardening attack attacker malicious sanitize untrusted pentest cve
    owasp privacy pii gdpr compliance isolation bypass 攻击 攻擊 隐私 隱私 공격 개인정보 vulnerabilidade
    vulnerabilidad`,
  overhaul: `migrate migration rewrite overhaul restructure refactor refactoring from_scratch downtime monolith
    microservices migra migrar migrer migriere reescribe réécris refonte reescreva refatore 迁移 遷移 重构 重構 重写
    移行 リファクタリング 마이그레이션 리팩토링 재작성 миграция перепиши рефакторинг reimplement rebuild_the redo
    rework revamp replace_the ground_up greenfield overhauling rewriting porting port_the switch_from move_away 改造
    重做 改版 개편 전환 refatorar reestruturar`,
  performance: `performance latency throughput bottleneck optimize optimise slow scalable scalability scaling
    rendimiento lento lent lente langsam leistung desempenho otimize gargalo 性能 效能 延迟 瓶颈 优化 優化
    パフォーマンス 最適 성능 최적화 병목 производительность оптимизируй perf profile profiling faster speed_up slower
    sluggish inefficient memory_usage takes_forever too_long optimization 太慢 很慢 加速 卡顿 卡頓 느려 느린 속도
    lentidão 遅い 高速 медленно ускорь`,
  thorough: `thorough thoroughly comprehensive exhaustive deep deeply in_depth carefully ultrathink think_hard entire
    whole codebase end_to rigorous prove proof formally a_fondo profundidad approfondi gründlich gesamte minuciosa
    全面 彻底 徹底 深入 仔细 仔細 整个 整個 证明 全体 証明 철저히 전체 깊이 신중하게 тщательно extensive extensively
    meticulous detailed in_detail exhaustively every_single code_base full_review full_audit line_by think_deeply
    think_carefully 详细 詳細 认真 認真 深度 꼼꼼 자세히 면밀 심층 detalhada profunda completa`,
  review: `review reviews reviewing audit audita auditoría auditar revisa revise revisão revue relis überprüfe prüfe
    审查 審查 审计 评审 レビュー 監査 리뷰 검토 ревью аудит code_review reviewed re_review look_over go_over 审核
    審核 檢視 review_the`,
  build: `implement build create add feature support integrate añade agrega crea ajoute crée füge erstelle baue
    adicione crie 实现 實現 實作 添加 新增 功能 実装 追加 機能 구현 추가 기능 реализуй добавь add_support implement_a
    create_a build_a new_feature add_a 做一 加一 加上 加入 写一 寫一 넣어 만들 implementa adicionar criar`,
  git: `commit commits push pushed merge merged pr branch stash checkout tag git pull commite committe pushe pousse
    rama branche 提交 推送 合并 分支 コミット プッシュ マージ ブランチ 커밋 푸시 머지 브랜치 закоммить запушь коммит
    committing pushing merging unstaged repush gitignore commitar commita mergear 推上 合進 커밋해 올려`,
  small: `typo typos rename bump spelling whitespace indent comment readme changelog lint wording label color colour
    padding margin font title renombra errata renomme coquille tippfehler benenne renomeie 错字 錯字 改名 注释 颜色
    改成 タイポ 誤字 오타 이름 주석 опечатка переименуй rename_the capitalize lowercase uppercase comma period emoji
    emojis newline trailing spelled misspelled placeholder hardcode 大写 小写 重命 标点 대문자 소문자 renomear`,
  run: `run rerun show list print open start restart stop kill install ejecuta muestra lista lance affiche liste
    führe zeige zeig starte rode mostre 运行 執行 列出 显示 打开 実行 表示 실행 보여줘 запусти покажи launch rebuild
    reinstall regenerate execute_the spin_up serve reload refresh copy download 重启 重啟 启动 啟動 跑一 下载 재시작
    돌려 띄워 reinicie execute`,
  greeting: `hi hello hey thanks thank thx bye morning cheers hola gracias bonjour salut merci hallo danke olá oi
    obrigado obrigada valeu ciao grazie 你好 谢谢 謝謝 こん あり 안녕 고마워 감사 привет спасибо ty tysm thankyou
    goodbye night appreciate lol haha wow 辛苦 哈哈 수고`,
  approval: `yes yep yeah yup ok okay sure go_ahead do_it proceed continue approved lgtm sounds_good agreed sí dale
    adelante hazlo oui vas_y d_accord ja weiter mach sim pode prossiga 继续 繼續 好的 可以 开始 開始 はい 続け 進め
    네 응 계속 진행 좋습니다 да давай продолжай y ya yea k kk alright approve confirm confirmed correct right agree
    go go_for go_on please_do absolutely definitely 好 对 對 是的 行 同意 沒問 没问 확인 그래 그럽시다 좋아 예 claro
    vale`,
  failure: `error errors fail fails failed failing failure broken bug bugs crash crashes exception falla fallo erreur
    échoue fehler kaputt erro falha 错误 錯誤 报错 失败 失敗 エラー バグ 에러 오류 실패 버그 ошибка падает failures
    errored traceback undefined null invalid denied refused broke breaks panicked 异常 異常 崩溃 壞了 坏了 闪退 깨져
    quebrou`,
  again: `still again same_error same_issue same_problem persists keeps nope sigue todavía toujours encore immer_noch
    wieder ainda 还是 還是 仍然 依然 まだ 여전히 아직 снова опять same_thing same_result no_difference yet_again
    continues 又 一样 一樣 依旧 依舊 똑같 계속 continua mesmo_erro`,
  rejection: `not_work not_working doesn_t didn_t isn_t not_what not_fixed no_change no_luck nothing_happens
    you_broke wrong incorrect worse revert no_funciona marche_pas funktioniert_nicht não_funciona 不行 不对 不對 没用
    沒用 안_돼요 안_됩니다 не_работает doesnt didnt isnt not_right not_good not_quite no_good nothing_changed won_t
    没效 沒效 没反 沒反 没变 沒變 안_되 안되 아닌데 não_deu errado`,
  lookup: `how_many how_much where_is where_are where_s which what_s what_is what_time what_version what_branch
    stand_for cuántos dónde combien wie_viele wo_ist quantos onde 多少 哪里 哪裡 哪个 どこ 어디 сколько где where_do
    where_did where_can where_does which_file which_branch what_port what_command what_was who_is when_did is_the
    在哪 是啥 几个 幾個 哪些 몇 어느 qual quais cuál quel welche какой`,
  explain: `explain describe summarize summarise summary mean means difference explica explique erkläre 解释 解釋
    说明 說明 説明 설명 объясни clarify tldr overview what_does what_do what_are meaning purpose stand 意思 什么 什麼
    区别 差別 差異 总结 總結 介绍 요약 무슨 의미 차이 뭔가요 resuma significa o_que qué_es 意味 что_такое`,
  why: `why por_qué pourquoi warum wieso 为什 為什 なぜ 왜 почему how_come reason 为何 為何 为啥 怎麼會 이유 por_que
    porque`,
  opinion: `do_you you_think thoughts opinion recommend recommendation suggest suggestion advise advice best_way
    better worth make_sense makes_sense reasonable wise sensible should_we should_i would_it 觉得 覺得 建议 建議 认为
    認為 推荐 更好 생각 의견 추천 제안 좋을까요 acha sugere recomenda melhor opinas recomiendas mejor penses meilleur
    denkst besser 思い おすすめ думаешь лучше посоветуй you_recommend you_suggest your_take your_thoughts
    your_opinion any_ideas good_idea bad_idea right_way right_approach best_approach better_way cleaner elegant
    idiomatic overkill overengineered wdyt 怎么看 合理 合适 適合 最好 어떻게_생각 어때요 괜찮을까요 나을까요
    faz_sentido vale_a`,
  musing: `wonder wondering maybe perhaps might idea ideas what_if imagine ideally could_we how_about what_about
    thinking consider considering possibly feels feel 也许 或许 或許 可能 想法 如果 考虑 考慮 혹시 아이디어 고민
    어떨까요 어쩌면 talvez ideia quizás peut_être vielleicht idee может идея been_thinking i_think i_feel i_wonder
    thought hmm curious would_be be_nice be_cool be_great toying envision 感觉 感覺 我想 不如 싶은데 같은데 acho creo
    pense denke думаю`,
  options: `option options alternative versus vs compare comparison compared evaluate assess feasibility feasible
    viable downside downsides upside cons implications impact decide decision choose 比较 比較 对比 對比 评估 評估
    可行 选项 비교 평가 옵션 결정 opções comparar avaliar opciones evaluar comparer vergleiche 検討 сравни варианты
    оцени either or_should or_is tradeoffs trade_offs which_is possibilities ways_to paths direction directions
    candidates 还是 或者 哪种 哪種 方向 优缺 優缺 아니면 방향 장단점 방안 alternativas vantagens`,
  discuss: `discuss discussion talk_about think_through think_about explore exploring study understand reason
    interview ideate 讨论 討論 思考 探索 理解 논의 탐색 토론 discutir pensar entender discutons réfléchis überlege
    相談 обсудим подумай talk chat_about think reflect reconsider revisit step_back questions ask_me rethinking 想想
    聊聊 商量 想一 생각해 얘기 discuta reflita`,
  intend: `i_want we_want want_to d_like would_like we_need need_to the_goal goal vision requirement requirements
    objective 希望 想要 需求 目标 目標 싶습니다 싶어요 목표 요구사항 quero gostaria precisamos quiero necesito veux
    voudrais möchte хочу нужно`,
  everything: `all every everything everywhere across each full fully complete completely remaining rest_of
    throughout 所有 全部 完整 每个 每個 剩下 모든 모두 전부 나머지 todos todas tudo todo tous toutes alle すべて 全て
    все весь`,
  little: `just only simply simple quick quickly tiny minor small little slightly bit briefly brief short one_line
    nit tweak 只要 只是 简单 簡單 稍微 一点 一點 간단히 그냥 살짝 조금 apenas só pouco solo juste peu nur kurz
    ちょっと だけ 少し просто только немного`,
  large: `big large huge major massive complex complicated tricky hard difficult subtle fundamental ambitious
    significant serious critical robust properly proper holistic systematic 复杂 複雜 重大 困难 严重 系统性 복잡 근본
    심각 complexo grande difícil complejo complexe komplex schwierig 複雑 сложный серьезный overall fundamentally
    entirely architecture_of core foundation long_term big_picture holistically cross_cutting multi_step
    several_phases sophisticated advanced 整体 整體 整套 底层 底層 核心 전반 전면 핵심 대규모`,
  execute: `execute execution carry_out implementation implementing kick_off tackle work_on get_started begin
    orchestrate autonomously 执行 開工 动手 시작 수행 executar implementar implemente ejecutar implémente umsetzen
    setze 着手 выполни приступай implement_the implement_this implement_all implement_it execute_the follow_the
    start_phase start_implementing start_working build_it build_out do_all do_everything fix_all address_all
    finish_the 实施 實施 落实 按照 依照 照著 진행해 구현해`,
  agents: `subagent subagents sub_agent agent_team agent_teams teammates swarm parallel spawn delegate expert experts
    reviewers specialist worktrees 并行 平行 子代 병렬 에이전트 paralelo agentes 並列 параллельно`,
  tasks: `task tasks step steps item items todo todos backlog ticket tickets story stories wave sprint batch stage
    任务 任務 步骤 步驟 작업 단계 tarefa tarefas etapa tarea tâche aufgabe タスク задача шаг`,
  findings: `feedback findings finding comments suggestions concerns address addressed nitpick reviewer copilot
    coderabbit bugbot flagged 反馈 回饋 意见 피드백 지적 코멘트 comentários comentarios retours 指摘 замечания
    review_comments pr_comments pr_feedback comments_on bot_comments nits unresolved threads severity 评论 評論 留言`,
  fix: `fix fixes fixing repair resolve solve patch correct handle 修复 修復 修正 解决 解決 处理 處理 수정 해결 고쳐
    corrija corrigir resolva arregla corrige répare behebe 直し исправь почини`,
  edit: `change update set replace swap switch adjust edit modify move put use reorder reword rephrase shorten 修改
    改为 改為 更新 调整 調整 替换 换成 換成 变成 변경 업데이트 바꿔 옮겨 altere mude troque atualize cambia actualiza
    modifie remplace ändere ersetze 変更 измени замени обнови`,
  remove: `remove delete drop get_rid hide disable discard clear uninstall undo ignore gitignore unstage 删除 刪除
    删掉 去掉 移除 拿掉 隐藏 삭제 제거 지워 remova apague elimina borra supprime entferne lösche 削除 удали убери`,
  tidy: `cleanup clean_up simplify consolidate extract split dedupe duplicate duplication reuse reorganize unify
    decouple modularize abstraction generalize generic 简化 簡化 整理 拆分 合併 统一 統一 抽象 정리 분리 통합
    simplificar extrair simplifie vereinfache упрости вынеси refactor_the dry dead_code unused redundant duplicated
    clean leftover obsolete deprecated legacy rename_all centralize abstract helper 重复 重複 冗余 清理 중복 limpar
    limpe`,
  tests: `test tests testing coverage unit end_to integration regression fixture mock mocks pytest vitest jest
    playwright tdd 测试 測試 테스트 teste testes pruebas テスト тесты`,
  verify: `check verify confirm validate ensure make_sure double_check inspect look_at take_a look_into examine 检查
    檢查 确认 確認 验证 驗證 看看 查看 확인 검증 점검 verifique confira valide comprueba vérifie проверь посмотри`,
  gaps: `missing missed gap gaps overlooked edge_case edge_cases corner risk risks weakness flaws blind anything_else
    inconsistent inconsistencies assumptions 遗漏 遺漏 缺少 风险 風險 边界 누락 빠진 위험 faltando riscos falta
    riesgos manque fehlt 漏れ риски упустили we_miss i_miss left_out forgotten uncovered holes pitfalls blindspots
    could_go go_wrong break_anything side_effects regressions 漏掉 漏了 隐患 副作用 놓친 빠뜨린`,
  docs: `doc docs documentation document markdown md wiki guide docstring notes note description text sentence
    paragraph heading section link links translate 文档 文檔 文件 文字 翻译 翻譯 记录 記錄 문서 기록 번역
    documentação documento documentación dokumentation ドキュメント документацию readme changelog claude_md agents_md
    comment comments jsdoc release_notes docstrings diagram writeup write_up 说明 註解 手册 가이드`,
  look: `button icon icons logo border background spacing gap width height size bigger smaller bold italic align
    center centered px rounded shadow hover opacity dark red blue green gray grey white black left right top bottom
    tooltip header footer css tailwind 按钮 按鈕 图标 圖示 字体 字體 间距 背景 大小 居中 对齐 样式 顏色 버튼 아이콘
    색상 여백 botão ícone cor botón bouton couleur farbe ボタン кнопка цвет шрифт`,
  screen: `page pages screen view component modal dialog sidebar dashboard form table menu tab panel layout
    navigation dropdown ui ux tui widget chart 页面 頁面 界面 介面 组件 視窗 窗口 페이지 화면 컴포넌트 página tela
    pantalla écran seite 画面 страница`,
  system: `system systems engine framework platform pipeline runtime protocol layer layers infrastructure service
    services backend daemon orchestrator scheduler compiler parser sdk plugin subsystem mechanism lifecycle workflow
    系统 系統 框架 机制 機制 流程 引擎 시스템 구조 프레임워크 워크플로 sistema estrutura système システム 仕組み
    система механизм`,
  data: `database db schema sql postgres sqlite redis query queries index storage persist persistence transaction
    transactions cache caching queue sync synchronization state stream streaming 数据 資料 缓存 快取 同步 状态 狀態
    데이터 캐시 동기화 banco dados datos données datenbank データ база кэш`,
  interface: `api endpoint endpoints route handler webhook cli command flag flags argument parameter config
    configuration setting settings env variable 接口 参数 參數 配置 命令 指令 설정 명령 configuração parámetro 設定
    настройка`,
  release: `release publish deploy version tag ship npm bump changeset prerelease 发布 發布 發佈 部署 版本 배포
    릴리스 버전 publicar versão versión déploie リリース デプロイ релиз задеплой`,
  branching: `rebase conflict conflicts cherry_pick squash bisect backport upstream diverged 冲突 衝突 충돌 리베이스
    conflito conflitos conflicto conflit konflikt конфликт`,
  housekeeping: `stage staged amend fetch clone untracked uncommitted status diff close closed draft reopen assign gh
    origin remote main master 关闭 關閉 暂存 닫아 fechar cierra`,
  checks: `ci build builds linter eslint prettier ruff clippy mypy typecheck tsc format formatting warning warnings
    import imports unused compile 编译 編譯 警告 格式 빌드 린트 경고 aviso ビルド сборка`,
  praise: `great perfect nice awesome cool excellent good love beautiful amazing wonderful works worked well_done
    brilliant 很好 不错 不錯 完美 太好 成功 可以了 좋아요 좋네요 훌륭 완벽 ótimo perfeito beleza genial perfecto
    parfait super perfekt いい отлично looks_great looks_good works_now it_works that_worked that_works all_good
    much_better good_job nice_work fantastic sweet neat 好多 正常 搞定 잘_됩니다 잘_되네요 funcionou funciona`,
  done: `done finished completed merged pushed committed deployed ready passed passing green 完成 好了 已经 已經 완료
    했습니다 pronto feito listo terminé fertig 完了 готово i_merged i_pushed i_did i_ran i_added i_updated i_fixed
    i_restarted is_merged 我已 已合 했어요`,
  anger: `wtf fuck fucking shit damn ugh stupid dumb terrible horrible awful ugly annoying seriously ridiculous
    useless mess 什么鬼 太丑 垃圾 답답 짜증 droga merda mierda merde mist блин`,
  odd: `weird strange odd unexpected unexpectedly somehow suddenly mysterious no_longer used_to stopped regressed
    instead_of expected supposed_to mismatch discrepancy 奇怪 突然 竟然 居然 应该 應該 이상 갑자기 estranho raro
    extraño bizarre seltsam komisch おかしい 変 странно почему_то how_come for_some some_reason no_sense should_have
    should_be even_though but_it but_when but_now worked_before inconsistent differs 明明 却 卻 不一 怪怪 분명
    esquisito`,
  symptom: `stuck hang hanging freeze frozen timeout timeouts timed blank empty disappears disappeared flicker jitter
    jumps lag laggy stale twice duplicated lost silently never not_showing not_seeing can_t cannot unable won_t 卡住
    消失 闪烁 閃爍 抖动 抖動 无法 無法 不能 没有 沒有 不会 不會 멈춤 사라 안됨 travando trava some bloqué hängt 動か
    消え зависает пропадает no_output no_response not_loading not_updating not_being not_getting not_appear not_found
    stops stopped_working dies killed dropped drops missing_from out_of glitch stutter overlap overlapping cut_off
    unresponsive 没显 沒顯 不见 不見 不显 不顯 卡死 跳动 跳動 失效 안_보 안_나 먹통`,
  trouble: `issue issues problem problems trouble cause caused causing happening happens going_on behavior behaviour
    symptom 问题 問題 导致 導致 现象 行为 行為 문제 이슈 현상 problema problemas problème 不具合 проблема`,
  condition: `when whenever if unless while after before until once then otherwise depending 当 时候 時候 之后 之後
    然后 然後 否则 경우 때 quando depois cuando después quand lorsque wenn nachdem とき 場合 когда если после`,
  contrast: `but however although though yet whereas despite even_though rather 但是 不过 不過 可是 虽然 雖然 하지만
    그런데 근데 mas porém pero aunque mais cependant aber jedoch でも しかし но однако`,
  besides: `also additionally plus furthermore as_well another second secondly third finally lastly besides 另外 还有
    還有 同时 同時 并且 並且 以及 그리고 또한 추가로 também além también además aussi außerdem auch また さらに также
    еще`,
  asking: `is_it is_there is_this is_that are_there are_we are_you does_it does_this does_the did_you did_we did_it
    do_we have_you have_we can_i will_it 是否 是不 有没 有沒 吗 嗎 나요 인가요 맞나요 está existe est_ce gibt_es
    ですか ли`,
  method: `how_do how_can how_would how_should how_could how_to how_does how_might 如何 怎么 怎麼 怎样 어떻게 como
    cómo comment_faire どう как`,
  recall: `remember memory memorize remind recap save handoff forget 记住 記住 保存 记得 기억 저장 lembre salve
    recuerda guarda 覚え запомни сохрани`,
  halt: `wait hold_on nevermind never_mind nvm cancel abort skip pause leave later not_now no_need 等等 算了 取消
    不用 跳过 先不 暫停 잠깐 취소 됐어요 espere cancele espera attends warte 待っ стоп подожди отмена`,
  retry: `retry try_again resume go_on keep_going carry_on next 重试 再试 再試 接着 下一 다시 다음 이어서 tente
    próximo siguiente suivant nochmal 次 дальше повтори`,
  offer: `shall_i want_me should_i would_you ready_to let_me say_the 要我 需要我 할까요 드릴까요 quer_que quieres_que
    veux_tu soll_ich ましょうか хотите`,
  signoff: `look_right looks_right sound_right sound_good look_good so_far approve approval 这样 這樣 맞을까요`,
  learning: `train training model dataset inference loss gradient embedding embeddings gpu cuda tensor algorithm
    heuristic benchmark accuracy precision 训练 訓練 模型 算法 推理 학습 알고리즘 algoritmo treinamento 学習 алгоритм
    обучение`,
  environment: `setup set_up docker dockerfile kubernetes terraform aws server port venv dependency dependencies
    package upgrade windows macos linux 安装 安裝 环境 環境 依赖 설치 환경 ambiente instalar entorno установи
    окружение`,
  access: `login logout session token tokens credential credentials secret secrets permission permissions password
    jwt sso rbac sandbox 登录 登入 权限 權限 密码 로그인 권한 senha permissão contraseña ログイン 権限 пароль`,
  resilience: `retries backoff fallback recovery rollback graceful resilient reliability reliable invariant guarantee
    compatibility backward breaking production prod outage incident 回滚 恢复 兼容 相容 生产 线上 복구 호환 produção
    producción 本番 障害 прод`,
  make: `write generate scaffold develop introduce extend enable allow expose wire port convert adapt new 创建 建立
    生成 编写 开发 開發 支持 支援 增加 制作 作成 만들어 작성 생성 개발 escreva gere desenvolva escribe écris schreibe
    напиши создай сделай`,
  improve: `improve improvement improvements enhance enhancement polish refine rework revamp modernize harden smarter
    改进 改進 改善 提升 完善 개선 melhorar melhore mejora améliore verbessere улучши`,
  find: `find search locate grep look_up read fetch browse google web 查找 搜索 搜尋 阅读 读取 찾아 검색 읽어 procure
    pesquise leia busca cherche suche 探し 検索 найди прочитай`,
} as const
