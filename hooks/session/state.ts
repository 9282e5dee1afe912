import type { EngineInterface, PluginOptions, Timer } from 'claude-code'
import type { Conversation } from '../../src/conversation/conversation'
import type { RouteFault } from '../../src/conversation/loop'
import type { Prompt } from '../../src/conversation/prompt'
import type { Subagent } from '../../src/conversation/subagent'
import type { Turn } from '../../src/conversation/turn'
import type { Alias, ModelName, ShortName } from '../../src/core/models'
import type { Requirement } from '../../src/core/routes'
import type { Parsed } from '../../src/core/settings-file'
import type { Effort } from '../../src/core/tiers'
import type { JudgeHealth } from '../../src/judges/health'
import type { ServerName } from '../../src/judges/presets'
import type { ServerSettings } from '../../src/judges/server'
import type { ProjectRules } from '../../src/project/file'
import type { DecisionLog } from '../../src/records/log'

/** `stamp` changes with the file. `realRoot` is `root` with its links followed, and `folder` is where the session runs. */
export type Project = { root: string; realRoot: string; folder: string; stamp: string; parsed: Parsed<ProjectRules> }

/** A prompt on its way through Claude Code's other hooks, with what is being read for it meanwhile. */
export type Submission = {
  prompt: Prompt
  requirement: Promise<Requirement | undefined>
  /** A skill of this turn names its own. */
  skill: { hasModel?: boolean; hasEffort?: boolean }
}

/** How far the copies of a session are written. */
export type Written = {
  queue: Promise<void>
  reported: number
  status?: string
  recordTimer?: Timer
  isPruned?: boolean
  limitNotes?: Promise<void>
  isGreeted?: boolean
  ownModel?: ModelName
}

/** A conversation, and what ties it to Claude Code. The host's state, the store and the files are copies of it. */
export type Session = {
  id: string
  plugin: Plugin
  conversation: Conversation
  /** Absent when the environment names none; then no file is read or written. */
  home?: string
  /** Where a project file may stand, nearest first. */
  projectFolders?: string[]
  project?: Project
  health: JudgeHealth
  /** A judge is being waited for. */
  isJudging: boolean
  submission?: Submission
  turn?: Turn
  log: DecisionLog
  written: Written
  /** The start of each prompt, by the id of its row. */
  excerpts: Map<string, string>
  /** A compaction that tiergear asked for is under way. `movedAlias` is to be pointed back when it ends. */
  compaction?: { writer: ModelName; movedAlias?: { family: Alias; before?: string } }
  /** The user has asked a side question, whose cost the ledger has yet to see. */
  isSideAsked?: boolean
}

/** The last step's model, the effort that the host gave it, and the one that the user last set for that model. */
export type SeenEffort = { model: ShortName; given: Effort; wanted?: Effort }

/** What the environment says of a judge's server. */
export type JudgeVariables = Pick<ServerSettings, 'presetUrl' | 'presetKey' | 'presetModel' | 'hiddenVariable'>

/** A routed request under way. `spentUntil` is the reset of a usage limit that it has run into. */
export type Watch = { fault?: RouteFault; spentUntil?: number }

/** A wait for a routed model's next words, which `wake` gives up. */
export type Wait = { deadline: number; wake: (nothing: undefined) => void }

/** All of the plugin's state. `register` makes it, and what is not in `session` outlasts a `/clear`. */
export type Plugin = {
  options: PluginOptions
  isHostTooOld?: boolean
  opening?: Promise<Session | undefined>
  session?: Session
  /** The model that the host said it restored for a resumed conversation. */
  restoredTo?: string
  /** A model that a resume left the host on, which nobody named, and the own model that it stands for. */
  standIn?: { model: ModelName; ownModel: ModelName }
  /** The next change of model is tiergear's, and no choice of the user's. */
  isOwnSwitchDue?: boolean
  /** CLAUDE_CODE_EFFORT_LEVEL is set, which Claude Code ranks above every other choice of effort. */
  isEffortInEnvironment?: boolean
  /** Another plugin answers Stop before tiergear can, so a paused turn would not be resumed. */
  isStopTaken?: boolean
  /** By agent id. The main loop has none. */
  watches: Map<string | undefined, Watch>
  waits: Set<Wait>
  subagents: Map<string, Subagent>
  /** Subagents that are yet to learn their ids. */
  spawning: Set<Promise<unknown>>
  /** Subagents' steps, and calls of tiergear's own, that are under way and not booked yet. */
  openSteps: number
  /** The Agent calls under way that name an effort, which `agent.spawn` does not show. */
  callsNamingEffort: Set<string>
  efforts: { seen?: SeenEffort; isPastLaunch?: boolean; isChoosing?: boolean; untold?: ShortName }
  judges: { variables: Map<ServerName | 'auto', JudgeVariables>; told: Set<string> }
  isLimitAnnounced?: boolean
  isBandDrawn?: boolean
  timers: Partial<Record<'band' | 'limit' | 'idle' | 'silence', Timer>>
}

export function newPlugin(options: PluginOptions): Plugin {
  return {
    options,
    watches: new Map(),
    waits: new Set(),
    subagents: new Map(),
    spawning: new Set(),
    openSteps: 0,
    callsNamingEffort: new Set(),
    efforts: {},
    judges: { variables: new Map(), told: new Set() },
    timers: {},
  }
}

/** The session if it is open and routing. For hooks that must not wait or read a file. */
export const activeSession = ({ session }: Plugin): Session | undefined =>
  session?.conversation.isOn ? session : undefined

/** Shows what the conversation has to tell. */
export function showNotices($: EngineInterface, { conversation }: Session): void {
  for (const notice of conversation.untold.splice(0)) $.ui.log(notice)
}

export function sayOnce($: EngineInterface, session: Session, notice: string): void {
  session.conversation.tell(notice)
  showNotices($, session)
}
