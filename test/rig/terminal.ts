import { randomUUID } from 'node:crypto'
import { inputFor } from './keys'
import { isShownIn, startPty } from './pty'
import { API_KEY, until, type World } from './world'

/** What the screen `shows` after a click, and what it `removes`. With neither, one click is made and nothing awaited. */
type ClickEffect = { row?: RegExp; shows?: string | RegExp; removes?: string }

/** Long enough that a slow answer to a toggle is not undone by a second click. */
const CLICK_AGAIN_MS = 10_000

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
   * is shown. Claude Code drops a click that lands during a redraw, so it is repeated until it has had its effect.
   */
  click: (label: string | RegExp, effect: ClickEffect) => Promise<void>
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
    async click(label, { row = /./, shows = '', removes }) {
      const columnIn = (line: string): number =>
        typeof label === 'string' ? line.lastIndexOf(label) : line.search(label)
      const find = (): string | undefined => {
        const lines = screen().split('\n')
        const y = lines.findLastIndex(line => row.test(line) && columnIn(line) >= 0)

        return y < 0 ? undefined : `${columnIn(lines[y] ?? '') + 2};${y + 1}`
      }
      const hasTaken = (text: string): boolean => isShownIn(text, shows) && !(removes && text.includes(removes))
      let clickedAt = 0
      const isDone = (): boolean => {
        if (clickedAt > 0 && hasTaken(screen())) return true
        const place = Date.now() - clickedAt > CLICK_AGAIN_MS && find()
        if (!place) return false
        write(`\x1b[<0;${place}M\x1b[<0;${place}m`)
        clickedAt = Date.now()

        return false
      }
      await until(isDone, () => `a click on ${label} to take, on this screen:\n${screen()}`)
    },
  }
}

/** Resolves once `reply` is shown and its turn is over. Until then, a prompt would be queued and Esc would interrupt. */
export async function turnEnds(terminal: Terminal, reply: string | RegExp): Promise<void> {
  await terminal.sees(reply)
  await until(() => !terminal.screen().includes('esc to interrupt'), terminal.screen)
}
