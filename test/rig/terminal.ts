import { randomUUID } from 'node:crypto'
import { inputFor } from './keys'
import { startPty } from './pty'
import { API_KEY, until, type World } from './world'

export type Terminal = {
  id: string
  /** The screen as text; with `isStyled`, with its colour codes. */
  screen: (isStyled?: boolean) => string
  /** Resolves with the screen once it shows `wanted`. */
  sees: (wanted: string | RegExp) => Promise<string>
  /** Presses keys by name: `Enter`, `Escape`, `Down`, `C-u`, `M-p`. Any other text is typed. */
  press: (...keys: string[]) => void
  /** Types a line and presses Enter. */
  submit: (line: string) => Promise<void>
  /**
   * Clicks the last `label` (of a pattern, the first match) on the lowest screen row that matches `row`, as soon as it
   * is shown. The band is redrawn a moment after the rest, so first wait for any change that would move the label.
   */
  click: (label: string | RegExp, row?: RegExp) => Promise<void>
  resize: (columns: number, rows: number) => void
  kill: () => void
}

/** Claude Code's terminal UI, ready at its prompt. */
export async function startTerminal(world: World, args: string[] = [], size?: number[]): Promise<Terminal> {
  const id = randomUUID()
  world.write('home/.claude.json', {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
    projects: { [world.project]: { hasTrustDialogAccepted: true } },
  })
  const { write, screen, sees, resize, kill } = startPty(
    world,
    world.claude,
    ['--session-id', id, ...world.args, ...args],
    size,
  )
  // In screen reader mode the prompt is a dollar sign.
  await sees(/❯|^\$/m)

  return {
    id,
    screen,
    sees,
    resize,
    kill,
    press: (...keys) => write(keys.map(inputFor).join('')),
    async submit(line) {
      write(line)
      await sees(new RegExp(`[❯$]\\s+${line.slice(0, 30).replace(/[^\w\s]/g, '\\$&')}[^❯]*$`))
      write(inputFor('Enter'))
    },
    async click(label, row = /./) {
      const columnIn = (line: string): number =>
        typeof label === 'string' ? line.lastIndexOf(label) : line.search(label)
      const find = (): string | undefined => {
        const lines = screen().split('\n')
        const y = lines.findLastIndex(line => row.test(line) && columnIn(line) >= 0)

        return y < 0 ? undefined : `${columnIn(lines[y] ?? '') + 2};${y + 1}`
      }
      const place = await until(find, () => `${label} on this screen:\n${screen()}`)
      write(`\x1b[<0;${place}M\x1b[<0;${place}m`)
    },
  }
}

/** Resolves once `reply` is shown and its turn is over. Until then, a prompt would be queued and Esc would interrupt. */
export async function turnEnds(terminal: Terminal, reply: string | RegExp): Promise<void> {
  await terminal.sees(reply)
  await until(() => !terminal.screen().includes('esc to interrupt'), terminal.screen)
}
