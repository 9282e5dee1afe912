const RUNNERS = 'vitest|jest|mocha|ava|tap|pytest|tox|nox|mypy|pyright|flake8|pylint|tsc|vue-tsc|eslint|golangci-lint'
const SCRIPTS = String.raw`(?:test|tests|t|typecheck|type-check|check|build|lint)(?:[:_-][\w:-]*)?`

/** Test, type-check, build and lint runs, matched at the start of a simple command. */
const CHECK = new RegExp(
  `^(?:${[
    RUNNERS,
    `(?:npm|pnpm|yarn|bun)(?: -\\S+(?: [^\\s-]\\S*)??){0,4}(?: run(?:-script)?)?(?: -\\S+){0,4} ${SCRIPTS}`,
    `(?:pnpm|yarn|bun) (?:${RUNNERS})`,
    'playwright test|biome (?:check|lint|ci)|(?:vite|next) build|deno (?:test|check|lint)',
    'node(?: \\S+){0,6}? --test',
    'python[\\d.]* -m (?:pytest|unittest|mypy|ruff check)|ruff check',
    'go (?:test|build|vet)',
    'cargo(?: \\+\\S+)? (?:test|nextest|build|check|clippy)',
    'make',
  ].join('|')})(?: |$)`,
)

/** What may stand before the program: assignments, and wrappers that pass its exit code on. */
const PREFIX =
  /^(?:[({] ?|\w+=\S* |env |time |timeout \S+ |(?:npx|bunx)(?: -\S+)* |(?:npm|pnpm|yarn) exec |(?:uv|poetry|pipenv) run )+/
const QUOTED_OR_COMMENT = /'[^']*'|"(?:[^"\\]|\\.)*"|(?:^|\s)#.*/g
const REDIRECTION = /\d?>&[\d-]|&>/g
const HEREDOC = /<<-?\s*['"]?(\w+)['"]?(.*)\n[\s\S]*?\n\s*\1\b/g
const PIPEFAIL = /\bset(?: -\w+)* -\w*o pipefail\b/

/** Far longer than any command that runs a check. */
const MAX_COMMAND_CHARS = 4000

function isCheckCommand(command: string): boolean {
  const words = command
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/ ?[)}]+$/, '')

  return CHECK.test(words.replace(PREFIX, '').replace(/^\S*\//, ''))
}

/** Whether a shell command runs a check whose result is the command's own: not hidden by `;`, `||`, `!`, `&` or a pipe. */
export function isCheck(command: string): boolean {
  if (command.length > MAX_COMMAND_CHARS) return false
  const bare = command
    .replace(HEREDOC, '$2')
    .replace(/\\\n/g, ' ')
    .replace(QUOTED_OR_COMMENT, ' _')
    .replace(REDIRECTION, ' ')
  const lists = bare.replace(/(&&|\|)\s*\n/g, '$1').split(/[;\n]|(?<!&)&(?!&)/)
  const last = lists.findLast(list => !/^[\s_]*$/.test(list)) ?? ''
  if (last.includes('||') || /(?<!&)&\s*$/.test(bare)) return false

  return last.split('&&').some(pipeline => {
    const stages = pipeline.split('|')

    return (PIPEFAIL.test(bare) ? stages : stages.slice(-1)).some(isCheckCommand)
  })
}

const TEST_FILE = /(?:^|[\\/])(?:tests?|__tests__|spec)[\\/]|[._-](?:test|spec)\.\w+$|(?:^|[\\/])test_[^\\/]*$/

export const isTestFile = (path: string): boolean => TEST_FILE.test(path.slice(-200))
