#!/usr/bin/env node
import type { Commands } from './program'
import { plainRequestOf } from './status/request'
import { showStatus } from './status/show'

/** In the order of `tiergear --help`. Only the command that was typed is loaded. */
const COMMANDS: Commands = {
  init: () => import('./commands/init'),
  explain: () => import('./commands/explain'),
  launch: () => import('./commands/launch'),
  'orca-spawn': () => import('./commands/orca-spawn'),
  status: () => import('./commands/status'),
  replay: () => import('./commands/replay'),
  stats: () => import('./commands/stats'),
  doctor: () => import('./commands/doctor'),
}

const args = process.argv.slice(2)
// A status line runs `status` at every refresh, and loading commander would take longer than all the rest of it.
const request = args[0] === 'status' ? plainRequestOf(args.slice(1)) : undefined

if (request) void showStatus(request)
else void import('./program').then(({ runProgram }) => runProgram(COMMANDS, args))
