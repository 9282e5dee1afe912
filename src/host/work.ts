import { filled, valueAt } from '../core/json'
import { shellCommand, type ToolReport } from './failures'

const NOTIFICATION = /^\s*<(?:task-notification|teammate-message)\b/
const TOOL_USE_ID = /<tool-use-id>([\w-]{1,100})</
const REPORT_LATER: readonly string[] = ['Agent', 'Task', 'Monitor', 'Workflow', 'SendMessage']
const HANDS_IN = /\b(?:git (?:commit|push)|gh pr (?:create|merge))\b/
const ENDS_ON_QUESTION = /[?？][\s*_)"'`]*$/

/** Whether a prompt reports on work that an earlier turn started, and by which tool call, if it says. */
export function notificationIn(text: string): { toolUseId?: string } | undefined {
  return NOTIFICATION.test(text) ? { toolUseId: TOOL_USE_ID.exec(text.slice(0, 1000))?.[1] } : undefined
}

export const mayReportLater = ({ tool, input }: ToolReport): boolean =>
  input.run_in_background === true || (REPORT_LATER.includes(tool) && input.run_in_background !== false)

/** A commit or a pull request, which is how a task usually ends. */
export const handsWorkIn = ({ tool, input, error }: ToolReport): boolean =>
  error === undefined && HANDS_IN.test(shellCommand(tool, input)?.slice(0, 2000) ?? '')

/** The plan that the user accepted with this call. Its text is missing where Claude Code keeps it in a file. */
export function planAcceptedIn({ tool, input, error, output }: ToolReport): { text?: string } | undefined {
  return tool === 'ExitPlanMode' && error === undefined
    ? { text: filled(input.plan) ?? filled(valueAt(output, 'plan')) }
    : undefined
}

/** A question is open if one of the reply's last lines is one: choices often follow it. */
export const asksSomething = (reply: string): boolean =>
  reply
    .slice(-600)
    .trim()
    .split(/\n+/)
    .slice(-5)
    .some(line => ENDS_ON_QUESTION.test(line))
