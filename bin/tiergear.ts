#!/usr/bin/env node
import { plainRequestOf } from './status/request'
import { showStatus } from './status/show'

const args = process.argv.slice(2)
// A status line runs `status` at every refresh, and loading commander would take longer than all the rest of it.
const request = args[0] === 'status' ? plainRequestOf(args.slice(1)) : undefined

if (request) void showStatus(request)
else void import('./program.js').then(({ runProgram }) => runProgram(args))
