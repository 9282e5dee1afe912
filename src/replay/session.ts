import { compacted } from '../conversation/between-turns'
import { ownValuesChosen } from '../conversation/by-hand'
import { type Consult, consulting, promptOf } from '../conversation/prompt'
import type { Briefing } from '../conversation/subagent'
import { type ModelName, modelOf, type ShortName, shortNameOf } from '../core/models'
import { type Requirement, type Sent, unlessEmpty } from '../core/routes'
import type { Effort, Tier } from '../core/tiers'
import { topTier } from '../core/verdict'
import { type Caches, emptied, largestEntryIn } from '../costs/cache'
import { doesHostCompact, HOST_IDLE_COMPACTION, summaryPriceOn } from '../costs/compaction'
import { withSummary } from '../costs/ledger'
import { cachedSize, promptSize } from '../costs/tokens'
import { assessBrief } from '../delegation/assess'
import { policyForSubagents } from '../delegation/course'
import { briefJudge } from '../delegation/rate-brief'
import { notificationIn } from '../host/work'
import type { Hearing } from '../judges/consultation'
import { embeddedJudge } from '../judges/embedded/judge'
import type { Answer } from '../judges/judge'
import type { ProjectRules } from '../project/file'
import { matchWork, type Work, workInText, workInTools } from '../project/rules'
import type { Decision, Reason } from '../routing/events'
import type { Rules } from '../routing/policy'
import { Books } from './books'
import { Baseline, type Shortening, todays } from './lane'
import { Scenario } from './scenario'
import type { ReplaySums } from './sums'
import type { LoggedCompaction, LoggedPrompt, LoggedStep, LoggedTurn, MainRequest, SubagentRequest } from './transcript'

/** What a typed prompt would have run on. A null tier: the session stays on its own. */
export type TurnLine = {
  session: string
  id: string
  judgedTier: Tier | null
  tier: Tier | null
  model: ShortName
  effort: Effort | null
  reason: Reason
}

/** A project's rules as they stand today, and the folder that holds them. */
export type LoggedProject = { rules: ProjectRules; root: string }

export type ReplaySetup = {
  /** The configured rules, then those of each what-if. */
  rules: readonly Rules[]
  consult: Consult
  /** Whether Claude Code compacts an idle conversation by itself. */
  doesHostCompactIdle: boolean
  projectAt?: (folder: string) => LoggedProject | undefined
}

const isMain = (step: LoggedStep): step is MainRequest => step.kind === 'main'

/** Plays one transcript under every set of rules, and adds what each would have cost to the sums. */
export class ReplayedSession {
  private readonly scenarios: Scenario[]
  private readonly books: Books
  private readonly baseline = new Baseline()
  private readonly subagents = new Map<string, { baseline: Baseline; briefing?: Briefing }>()
  /** The own model as the transcript names it. */
  private ownModel?: ModelName
  private project?: LoggedProject & { folder: string }

  constructor(
    private readonly setup: ReplaySetup,
    private readonly sums: ReplaySums,
  ) {
    this.scenarios = setup.rules.map(rules => new Scenario(rules))
    this.books = new Books(sums, this.scenarios)
  }

  /** Undefined unless the turn began with a typed prompt that counts. */
  async play({ prompt, steps, reply }: LoggedTurn): Promise<{ line: TurnLine; answer?: Answer } | undefined> {
    const first = steps.find(isMain)
    if (prompt) this.idle(prompt.at, notificationIn(prompt.text) !== undefined)
    // A change of model that no command announced shows only in the first response, though it came before the prompt.
    const early = steps[0]?.kind === 'manualChange' ? steps[0] : undefined
    if (early) await this.run(early)
    const { decision, answer } = prompt ? await this.begin(prompt, first) : {}
    let sent: Sent | undefined
    for (const step of steps.slice(early ? 1 : 0)) {
      const ran = step.kind === 'main' ? this.main(step) : await this.run(step)
      sent ??= ran
    }
    for (const { turn } of this.scenarios) turn.end(reply)
    const { facts } = this.scenarios[0]?.conversation ?? {}
    if (!prompt?.isCounted || !prompt.isTyped || !decision || !facts) return undefined
    const { model = facts.ownModel, effort = facts.ownEffort } = sent ?? decision
    const judgedTier = answer?.kind === 'verdict' ? topTier(answer.verdict.tiers) : null
    const route = { tier: decision.tier ?? null, model: shortNameOf(model), effort: effort ?? null }

    return { line: { session: prompt.session, id: prompt.id, judgedTier, ...route, reason: decision.reason }, answer }
  }

  /** Call once, when the transcript has ended. The terminal is taken to stay open, with all that tiergear then spends. */
  close(): void {
    for (const scenario of this.scenarios) scenario.idle(Number.POSITIVE_INFINITY)
    this.books.close()
  }

  /** The time between two turns. A notification at its end shows that a background task was open. */
  private idle(until: number, hasBackgroundWork: boolean): void {
    const { baseline, ownModel } = this
    const { facts, state } = this.scenarios[0]?.conversation ?? {}
    const since = state?.lastTurn?.endedAt ?? until
    const at = since + HOST_IDLE_COMPACTION.afterMs
    const isDue = (size: number, caches: Caches): boolean =>
      facts?.doesHostCompactIdle === true && !hasBackgroundWork && doesHostCompact(size, until - since, caches.ttlMs)
    let own = 0
    if (ownModel && isDue(baseline.shortening.size, baseline.own)) {
      own = summaryPriceOn(baseline.own, todays(ownModel), baseline.shortening.size, at, true)
      baseline.shortening.compact()
      baseline.own = emptied(baseline.own)
      if (this.books.isCounting) this.sums.hostCompactions += 1
      this.books.addSummary(own, ownModel)
    }
    for (const scenario of this.scenarios) {
      const { conversation, shortening } = scenario
      conversation.facts.hasBackgroundWork = hasBackgroundWork
      scenario.idle(Math.min(at, until))
      const isCompacted = isDue(shortening.size, conversation.caches)
      const routed = isCompacted ? scenario.summaryPrice(at, shortening.size, true) : 0
      if (own + routed > 0) conversation.book(ledger => withSummary(ledger, own, routed))
      if (isCompacted) {
        compacted(conversation, false)
        shortening.compact()
      }
      scenario.idle(until)
    }
  }

  private requirementOf(work: () => Work): Requirement | undefined {
    const { project } = this
    if (!project) return undefined
    const { tickets: _, ...floors } = matchWork(project.rules, work(), [project.root], project.folder)

    return unlessEmpty(floors)
  }

  /** The judge is asked once, for all the scenarios. */
  private async begin(logged: LoggedPrompt, first?: MainRequest): Promise<{ decision?: Decision; answer?: Answer }> {
    const { text, isTyped, isCommand, body, isAttended, mode, at, folder } = logged
    const found = folder === undefined ? undefined : this.setup.projectAt?.(folder)
    this.project = found && folder !== undefined ? { ...found, folder } : undefined
    this.books.bookTo(logged)
    this.books.isUntyped = !isTyped || isCommand === true
    const requirement = this.requirementOf(() => workInText(text, isCommand ? text.split(/\s/, 1)[0] : undefined))
    const own = first?.own && { ownModel: todays(first.own.model), ownEffort: first.own.effort }
    const facts = {
      ...own,
      isAttended,
      maySpeak: isAttended,
      mode,
      doesHostCompactIdle: isAttended && this.setup.doesHostCompactIdle,
    }
    // A prompt that is not part of the result is sent to no server.
    const consult = logged.isCounted ? this.setup.consult : consulting(embeddedJudge)
    let [hearing, decision]: [Hearing?, Decision?] = []
    for (const scenario of this.scenarios) {
      const { conversation, shortening } = scenario
      const size = first && {
        contextTokens: promptSize(first.tokens) + shortening.differenceAt(cachedSize(first.tokens)),
      }
      conversation.setup.rules.project = this.project?.rules
      scenario.begin(promptOf(text, { isTyped, isCommand, body }, conversation), at, { ...facts, ...size })
      const { inquiry } = scenario.turn
      hearing ??= inquiry && (await consult(inquiry))
      const decided = scenario.turn.take(inquiry && hearing, requirement)
      decision ??= decided
    }

    return { decision, answer: this.scenarios[0]?.turn.answer }
  }

  private main(request: MainRequest): Sent | undefined {
    const played = this.books.take(request, request.own ?? request, this.baseline)
    const requirement = this.requirementOf(() => workInTools(request.toolUses))
    this.ownModel = request.own?.model ?? this.ownModel
    const [sent] = this.scenarios.map(scenario => {
      const ran = scenario.main(played)
      if (requirement) scenario.conversation.apply({ kind: 'requirement', requirement })

      return ran
    })
    if (sent && modelOf(played.own.model)) this.books.routed(request, sent.model)

    return sent
  }

  private async run(step: Exclude<LoggedStep, MainRequest>): Promise<undefined> {
    if (step.kind === 'subagent') await this.subagent(step)
    else if (step.kind === 'compaction') this.compaction(step)
    else {
      for (const { conversation, turn } of this.scenarios) {
        conversation.facts.isModelFixed = step.isModelFixed ?? conversation.facts.isModelFixed
        ownValuesChosen(conversation, turn)
      }
    }
  }

  private async briefingFor({ brief }: SubagentRequest): Promise<Briefing | undefined> {
    const { conversation } = this.scenarios[0] ?? {}
    if (!brief || !conversation) return undefined
    const assessment = await assessBrief(brief, policyForSubagents(conversation.routing, conversation.policy), () =>
      briefJudge(brief)({ prompt: brief.prompt }),
    )

    return { assessment, requirement: this.requirementOf(() => workInText(brief.prompt)) }
  }

  private async subagent(request: SubagentRequest): Promise<void> {
    const known = this.subagents.get(request.agentId) ?? {
      baseline: new Baseline(),
      briefing: await this.briefingFor(request),
    }
    this.subagents.set(request.agentId, known)
    const played = this.books.take(request, request, known.baseline)
    for (const scenario of this.scenarios) scenario.subagent(played, known.briefing)
  }

  /** Claude Code sends the conversation to the own model to be summarised, and mostly logs no usage for it. */
  private compaction(step: LoggedCompaction): void {
    const { baseline, ownModel } = this
    const { at, isBilled } = step
    const logged = step.size ?? largestEntryIn(baseline.logged)
    this.books.bookTo(step)
    const sizeIn = (shortening: Shortening): number => logged + shortening.differenceAt(logged)
    const own =
      ownModel && modelOf(ownModel)
        ? summaryPriceOn(baseline.own, todays(ownModel), sizeIn(baseline.shortening), at, false)
        : 0
    if (own > 0 && ownModel && !isBilled) {
      if (step.isCounted) this.sums.asRan += summaryPriceOn(baseline.logged, ownModel, logged, at, false)
      this.books.addSummary(own, ownModel)
    }
    for (const scenario of this.scenarios) {
      const routed = own > 0 ? scenario.summaryPrice(at, sizeIn(scenario.shortening), false) : 0
      const counted = isBilled ? own : 0
      scenario.conversation.book(ledger => withSummary(ledger, own - counted, routed - counted))
      compacted(scenario.conversation, false)
      scenario.shortening.rejoin()
    }
    Object.assign(baseline, { logged: emptied(baseline.logged), own: emptied(baseline.own) })
    baseline.shortening.rejoin()
  }
}
