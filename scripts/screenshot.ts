// Plays a short session in the real Claude Code, offline, and saves its band and pane as docs/session.svg.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { startTerminal, turnEnds } from '../test/rig/terminal'
import { createWorld, REPO } from '../test/rig/world'
import { svgOf } from './screenshot/svg'

// The widest at which the pane opens above the band, and leaves it the whole row.
const [COLUMNS, ROWS] = [109, 70]
const TURNS = [
  [
    'Our payment worker deadlocks under load in production. Find the root cause.',
    'Two locks are taken in opposite orders.',
  ],
  ['run the tests', 'All 212 pass.'],
  ['commit and push', 'Pushed.'],
] as const

const world = await createWorld({
  options: { judge: 'embedded' },
  script: ({ input }) => ({ text: TURNS.find(([prompt]) => input.includes(prompt))?.[1] }),
})
try {
  const terminal = await startTerminal(world, [], [COLUMNS, ROWS])
  for (const [prompt, reply] of TURNS) {
    await terminal.submit(prompt)
    await turnEnds(terminal, reply)
  }
  await terminal.submit('/tiergear')
  await turnEnds(terminal, 'Recent decisions')

  const rows = terminal.screen(true).split('\n')
  const plain = rows.map(row => stripVTControlCharacters(row))
  const first = plain.findLastIndex(row => row.includes(`❯ ${TURNS[2][0]}`))
  const last = plain.findLastIndex(row => row.startsWith('──'))
  const shown = rows.filter((_, y) => y >= first && y <= last && (plain[y]?.trim() || plain[y - 1]?.trim()))
  if (first < 0 || shown.join('').includes(world.root)) throw new Error(`Not the expected screen:\n${plain.join('\n')}`)
  writeFileSync(join(REPO, 'docs/session.svg'), svgOf(shown, COLUMNS, "tiergear's pane and band in Claude Code"))
} finally {
  await world.close()
}
