import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Fit, PackedFit, PackedModel } from '../../src/judges/embedded/model'
import { readCorpus } from './examples'
import { fitBriefs, readBriefs } from './fit-briefs'
import { fitModel } from './fit-model'
import { readWritten } from './written'

const WEIGHTS_FILE = new URL('../../src/judges/embedded/weights.ts', import.meta.url)

function pack({ lexicon: { table, weights, scales }, regression }: Fit): PackedFit {
  return {
    table: btoa(table),
    weights: btoa(weights),
    scales: scales.map(scale => Number(scale.toPrecision(5))),
    regression,
  }
}

const [folder] = process.argv.slice(2)
if (!folder) throw new Error('usage: tsx scripts/train/train.ts <corpus folder>')

const examples = [...readCorpus(join(folder, 'train.jsonl')), ...readWritten()]
const model = fitModel(examples)
const packed: PackedModel = { ...pack(model), cues: [...model.cues] }
const briefs = readBriefs(join(folder, 'briefs.jsonl'), 'train')
const source = `// Written by scripts/train/train.ts. Do not edit.
// A PackedModel and a PackedFit as JSON. Claude Code walks every module's syntax tree at start-up, so each is one string.
export const PACKED_MODEL: string = '${JSON.stringify(packed)}'
export const PACKED_BRIEFS: string = '${JSON.stringify(pack(fitBriefs(briefs, examples)))}'
`
writeFileSync(WEIGHTS_FILE, source)
console.log(
  `Fitted ${examples.length} prompts and ${briefs.length} briefs. The weights take ${Math.round(source.length / 1000)} kB.`,
)
