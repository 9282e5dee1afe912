import { spawn } from '@lydell/node-pty'
import xterm from '@xterm/headless'
import { screenOf } from './screen'
import { until, type World } from './world'

/** A program on a pseudo-terminal, whose output an emulator draws. */
export type Pty = {
  screen: (isStyled?: boolean) => string
  sees: (wanted: string | RegExp) => Promise<string>
  write: (input: string) => void
  resize: (columns: number, rows: number) => void
  kill: () => void
}

export const isShownIn = (screen: string, wanted: string | RegExp): boolean =>
  typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen)

/** Starts a program in the world's project, with the world's environment. It is killed when the world closes. */
export function startPty(world: World, program: string, args: string[], [cols, rows] = [160, 40] as number[]): Pty {
  const env = { ...world.env, COLORTERM: 'truecolor', LANG: 'C.UTF-8' }
  const child = spawn(program, args, { name: 'xterm-256color', cols, rows, cwd: world.project, env })
  const emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true })
  child.onData(output => emulator.write(output))
  // The emulator answers what the program asks of its terminal.
  emulator.onData(answer => child.write(answer))

  let isRunning = true
  const exit = new Promise(resolve => child.onExit(resolve)).then(() => {
    isRunning = false
  })
  function kill(): void {
    if (isRunning) child.kill('SIGKILL')
  }
  world.onClose(() => {
    kill()

    return exit
  })

  const screen = (isStyled = false): string => screenOf(emulator, isStyled)

  return {
    screen,
    kill,
    sees: wanted =>
      until(
        () => [screen()].find(text => isShownIn(text, wanted)),
        () => `${wanted} on this screen:\n${screen()}`,
      ),
    write: input => child.write(input),
    resize(columns, rows) {
      emulator.resize(columns, rows)
      child.resize(columns, rows)
    },
  }
}
