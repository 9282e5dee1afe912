// What holding work against a project's rules costs, against the embedded judge's verdict on a short prompt.
import { rate } from '../../src/judges/embedded/judge'
import { EXAMPLES } from '../../src/project/examples'
import { MAX_ENTRIES, type ProjectRules, parseProjectFile } from '../../src/project/file'
import { matchWork, type Work, workInText, workInTools } from '../../src/project/rules'
import { medianMilliseconds } from './median'

const RUNS = 60
const ROOT = '/home/me/shop'
const SHORT = 'the export button in src/reports/export.tsx does nothing, can you fix it?'

function rulesOf(json: object): ProjectRules {
  const { value, problem } = parseProjectFile(JSON.stringify(json))
  if (!value) throw new Error(problem)

  return value
}

const many = (count: number, text: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => text(index))

const paths = many(MAX_ENTRIES, index => `**/part${index}/**/*a*b*.ts`)
const RULES = {
  'the examples': rulesOf({ ...EXAMPLES.floors, ...EXAMPLES['main-flow'] }),
  'the limits': rulesOf({
    floors: [{ tier: 'deep', words: many(MAX_ENTRIES, index => `term${index}*`), paths }],
    tickets: paths,
  }),
}

const log = many(80_000, index => `    at runJob (${ROOT}/src/jobs/queue/worker${index}.ts:12:3)`).join('\n')
const WORK: Record<string, () => Work> = {
  'short prompt': () => workInText(SHORT),
  'tool step': () => workInTools([{ name: 'Read', input: { file_path: `${ROOT}/src/reports/export.tsx` } }]),
  '5 MB of paths': () => workInText(log),
}

const verdict = medianMilliseconds(RUNS, () => rate({ prompt: SHORT }))
console.table(
  Object.entries(RULES).flatMap(([name, rules]) =>
    Object.entries(WORK).map(([kind, work]) => {
      const ms = medianMilliseconds(RUNS, () => matchWork(rules, work(), [ROOT]))

      return {
        rules: name,
        work: kind,
        'median ms': Number(ms.toFixed(3)),
        'times a verdict': Number((ms / verdict).toFixed(2)),
      }
    }),
  ),
)
