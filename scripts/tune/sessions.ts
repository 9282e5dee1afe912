// Replays whole sessions, each owner's apart, and prints the saving with its spread over owners.

import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Report } from '../../bin/replay/report'
import { findTranscripts } from '../../bin/replay/transcripts'
import { savingOf, sumOf, type Totals } from '../../src/costs/totals'
import { rounded } from '../../src/records/log'
import { median } from '../bench/median'
import { groupBy } from '../train/statistics'

const SETTINGS = {
  default: [],
  compactAfterReply: ['--set', 'compactAfterReply=true'],
  'and frugal': ['--set', 'compactAfterReply=true', '--set', 'savings=frugal'],
}

const [folder, ...flags] = process.argv.slice(2)
if (!folder)
  throw new Error('usage: tsx scripts/tune/sessions.ts <folder of owner+repository folders> [flags of replay]')

const hasContent = (name: string): boolean => findTranscripts([join(folder, name)]).some(({ size }) => size > 0)
const owners = groupBy(readdirSync(folder).filter(hasContent), name => name.split('+')[0] ?? name)

function totalsOf(names: readonly string[], settings: readonly string[]): Totals {
  const args = [
    'dist/tiergear.js',
    'replay',
    '--json',
    ...settings,
    ...flags,
    ...names.map(name => join(folder ?? '', name)),
  ]

  return (JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as Report).totals
}

const rows = Object.entries(SETTINGS).map(([name, settings]) => {
  const each = owners.map(names => totalsOf(names, settings)).filter(({ own }) => own > 0)
  const all = sumOf(each)
  const shares = each.map(totals => rounded(savingOf(totals) / totals.own))
  const spread = { owners: each.length, least: Math.min(...shares), median: median(shares), most: Math.max(...shares) }

  return [
    name,
    {
      saving: rounded(savingOf(all) / all.own),
      withEffort: rounded((savingOf(all) + all.effort) / all.own),
      ...spread,
    },
  ]
})

console.table(Object.fromEntries(rows))
