import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { World } from './world'

/** Claude Code's clock cannot be moved, so the world's copy of the plugin is edited to move its own. */
function editCare(world: World, edits: [from: string, to: string][]): void {
  const file = join(world.plugin, 'hooks/cache/care.ts')
  const edited = edits.reduce(
    (source, [from, to]) => {
      if (!source.includes(from)) throw new Error(`hooks/cache/care.ts no longer has: ${from}`)

      return source.replace(from, to)
    },
    readFileSync(file, 'utf8'),
  )
  world.write(file, edited)
}

const jumpTo = (time: string): string =>
  `{ const ahead = ${time} - Date.now(); session.conversation.setup.clock = () => Date.now() + Math.max(0, ahead) }`

/** Whatever tiergear plans for an idle conversation happens after half a second, at the time for which it was planned. */
export function skipWaits(world: World): void {
  editCare(world, [
    ['Math.round(action.at - session.conversation.setup.clock())', '0'],
    ['carryOut($, session, action)', `${jumpTo('action.at')}; carryOut($, session, action)`],
  ])
}

/** After each turn, the user is away for this long. */
export function stayAway(world: World, ms: number): void {
  const start = 'const { timers } = session.plugin'
  editCare(world, [
    [start, `${jumpTo(`session.conversation.setup.clock() + ${ms}`)}; $.ui.invalidate('ui.render'); ${start}`],
  ])
}
