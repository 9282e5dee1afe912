#!/usr/bin/env node
import type { Commands } from './program'

/** In the order of `tiergear --help`. Only the command that was typed is loaded. */
const COMMANDS: Commands = {
  explain: () => import('./commands/explain'),
}

void import('./program').then(({ runProgram }) => runProgram(COMMANDS, process.argv.slice(2)))
