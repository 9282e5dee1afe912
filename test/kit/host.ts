import type { On, RenderSurface } from 'claude-code'
import { type MockClock, mock } from 'claude-code/testing'

export type Host = { clock: MockClock; reads: string[]; panes: Set<string> }
export type HostFacts = { isScreenReader?: boolean; percentUsed?: number }

/** Stands for Claude Code beneath the plugin: a new Opus session with an empty home folder. */
export function mockHost(on: On, surface: RenderSurface, { isScreenReader, percentUsed }: HostFacts = {}): Host {
  const host: Host = { clock: mock.clock(on), reads: [], panes: new Set() }
  const missing = (path: string): { deny: string } => {
    host.reads.push(path)

    return { deny: 'no such file' }
  }
  const rateLimits = percentUsed ? [{ kind: 'five_hour', percentUsed }] : []
  mock.store(on)
  mock.env(on, { HOME: '/home/user' })
  on('session.version', () => ({ value: { version: '2.1.358' } }))
  on('session.id', () => ({ value: 'kit' }))
  on('session.root', () => ({ value: '/project' }))
  on('session.turns', () => ({ value: 0 }))
  on('session.model', () => ({ value: 'claude-opus-5-6' }))
  on('session.surfaces', () => ({ value: [surface] }))
  on('session.info', () => ({ value: { transcriptPath: '/transcript', platform: 'linux', isScreenReader } }))
  on('session.usage', () => ({ value: { context: { tokens: 50_000, window: 1_000_000 }, rateLimits } }))
  on('config.list', () => ({ value: [] }))
  on('settings.read', () => ({ value: {} }))
  on('fs.stat', (_, e) => missing(e.path))
  on('fs.read', (_, e) => missing(e.path))
  on('fs.list', (_, e) => missing(e.path))
  on('fs.write', () => ({ value: undefined }))
  on('fs.rename', () => ({ value: undefined }))
  on('command.register', (_, e) => ({ value: { command: e.name } }))
  on('ui.log', () => ({ value: undefined }))
  on('ui.open', (_, e) => {
    host.panes.add(e.id)

    return { value: { isPlaced: true } }
  })
  on('ui.close', (_, e) => {
    host.panes.delete(e.id)

    return { value: undefined }
  })
  on('ui.panes', () => ({
    value: [...host.panes].map(id => ({ id, title: id, isShown: true, isFocused: false, isPlaced: true })),
  }))
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('prompt.submit', (_, e) => ({ text: e.text }))

  return host
}
