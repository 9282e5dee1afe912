import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { PackedModel } from '../../src/judges/embedded/model'
import { readCorpus } from './examples'
import { fitModel } from './fit-model'
import { readWritten } from './written'

const WEIGHTS_FILE = new URL('../../src/judges/embedded/weights.ts', import.meta.url)

const [folder] = process.argv.slice(2)
if (!folder) throw new Error('usage: tsx scripts/train/train.ts <corpus folder>')

const examples = [...readCorpus(join(folder, 'train.jsonl')), ...readWritten()]
const { cues, lexicon, regression } = fitModel(examples)
const packed: PackedModel = {
  table: btoa(lexicon.table),
  weights: btoa(lexicon.weights),
  cues: [...cues],
  scales: lexicon.scales.map(scale => Number(scale.toPrecision(5))),
  regression,
}
const source = `// Written by scripts/train/train.ts. Do not edit.
// A PackedModel as JSON. Claude Code walks every module's syntax tree at start-up, so it is one string.
export const PACKED_MODEL: string = '${JSON.stringify(packed)}'
`
writeFileSync(WEIGHTS_FILE, source)
console.log(`Fitted ${examples.length} prompts. The weights take ${Math.round(source.length / 1000)} kB.`)
