import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { API_KEY, until, type World } from './world'

const SETTLE_MS = 200

export type Terminal = {
  id: string
  /** The screen as text; with `isStyled`, with its colour codes. */
  screen: (isStyled?: boolean) => string
  /** Resolves with the screen once it shows `wanted`. */
  sees: (wanted: string | RegExp) => Promise<string>
  /** Presses keys by their tmux names: `Enter`, `Escape`, `Down`. */
  press: (...keys: string[]) => void
  /** Types a line and presses Enter. */
  submit: (line: string) => Promise<void>
  /** Clicks the last `label` (of a pattern, the first match) on the lowest screen row that matches `row`. */
  click: (label: string | RegExp, row?: RegExp) => Promise<void>
  resize: (columns: number, rows: number) => void
  kill: () => void
}

/** Claude Code's terminal UI under a tmux server of its own, ready at its prompt. */
export async function startTerminal(world: World, args: string[] = [], size = [160, 40]): Promise<Terminal> {
  const id = randomUUID()
  world.write('home/.claude.json', {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: { [world.project]: { hasTrustDialogAccepted: true } },
  })
  const env = { ...world.env, TERM: 'xterm-256color', COLORTERM: 'truecolor', LANG: 'C.UTF-8' }
  const server = ['-u', '-f', '/dev/null', '-S', join(world.root, `tmux-${id.slice(0, 8)}`)]
  const tmux = (...words: string[]): string => execFileSync('tmux', [...server, ...words], { env, encoding: 'utf8' })
  const cleared = ['env', '-i', ...Object.entries(env).map(([name, value]) => `${name}=${value}`)]
  const command = [...cleared, world.claude, '--session-id', id, ...world.args, ...args]
  tmux('new-session', '-d', '-x', `${size[0]}`, '-y', `${size[1]}`, '-c', world.project, ...command)
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'))
  let isRunning = true
  function kill(): void {
    if (isRunning) process.kill(pid, 'SIGKILL')
    isRunning = false
  }
  world.onClose(kill)

  const screen = (isStyled = false): string => tmux('capture-pane', '-p', ...(isStyled ? ['-e'] : []))
  async function sees(wanted: string | RegExp): Promise<string> {
    const shows = (text: string): boolean => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text))

    return until(
      () => [screen()].find(shows),
      () => `${wanted} on this screen:\n${screen()}`,
    )
  }
  // In screen reader mode the prompt is a dollar sign.
  await sees(/❯|^\$/m)

  return {
    id,
    screen,
    sees,
    kill,
    press: (...keys) => void tmux('send-keys', ...keys),
    async submit(line) {
      tmux('send-keys', '-l', '--', line)
      await sees(new RegExp(`[❯$]\\s+${line.slice(0, 30).replace(/[^\w\s]/g, '\\$&')}[^❯]*$`))
      tmux('send-keys', 'Enter')
    },
    async click(label, row = /./) {
      const columnIn = (line: string): number =>
        typeof label === 'string' ? line.lastIndexOf(label) : line.search(label)
      const find = (): string | undefined => {
        const lines = screen().split('\n')
        const y = lines.findLastIndex(line => row.test(line) && columnIn(line) >= 0)

        return y < 0 ? undefined : `${columnIn(lines[y] ?? '') + 2};${y + 1}`
      }
      // The host adds and takes away rows of its own, so the label must first have stood still.
      let place: string
      do {
        place = await until(find, () => `${label} on this screen:\n${screen()}`)
        await sleep(SETTLE_MS)
      } while (find() !== place)
      tmux('send-keys', '-l', `\x1b[<0;${place}M\x1b[<0;${place}m`)
    },
    resize: (columns, rows) => void tmux('resize-window', '-x', `${columns}`, '-y', `${rows}`),
  }
}
