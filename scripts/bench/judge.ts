import { rate, rateBrief } from '../../src/judges/embedded/judge'
import type { Question } from '../../src/judges/judge'
import { personalJudge } from '../../src/judges/personal/adjust'
import { emptyLayer } from '../../src/judges/personal/layer'
import { isIrreversible } from '../../src/judges/risk'
import { medianMilliseconds, millisecondsFor } from './median'

const RUNS = 2000
const FIVE_MB = 5_000_000

const filled = (text: string): string => text.repeat(Math.ceil(FIVE_MB / text.length))

const short = 'the export button does nothing on the reports page, can you fix it?'
const firstCall = millisecondsFor(() => rate({ prompt: short }))
const firstRisk = millisecondsFor(() => isIrreversible(short))
const reply = 'I changed the handler so that it waits for the report, and added a test. Shall I go on? '.repeat(17)
const exchange = { prompt: short, reply, tools: ['Read', 'Edit'], requests: 6, verdict: rate({ prompt: short }) }
const conversation = {
  firstPrompt: short,
  exchanges: [exchange, exchange, exchange],
  filesEdited: 2,
  repeatedFailures: 0,
}

const QUESTIONS: Record<string, Question> = {
  'short first prompt': { prompt: short },
  'short prompt in a conversation': { prompt: short, conversation },
  '5 MB log': { prompt: `why does this happen?\n${filled('2026-03-01T10:00:00Z ERROR worker 7 lost its lease\n')}` },
  '5 MB of English': {
    prompt: filled('Move the billing tables to the new cluster, and keep the old readers working. '),
  },
  '5 MB of Chinese': { prompt: filled('把订单表迁移到新的集群，同时保证旧的读取方继续工作。') },
}

const layer = { ...emptyLayer(), lessons: 1 }
const TASKS: (readonly [string, () => unknown])[] = [
  ...Object.entries(QUESTIONS).map(([name, question]) => [name, () => rate(question)] as const),
  ['in a conversation, with a personal layer', () => personalJudge(layer)({ prompt: short, conversation })],
  ['a brief', () => rateBrief({ agent: 'Explore', description: 'Trace the export', prompt: reply })],
  ['risk in a short prompt', () => isIrreversible(short)],
  ['risk in a reply', () => isIrreversible(reply)],
]

const medians = TASKS.map(([name, task]) => ({ name, median: medianMilliseconds(RUNS, task) }))
const shortest = medians[0]?.median ?? Number.NaN
console.log(`The first verdict, which unpacks the weights: ${firstCall.toFixed(1)} ms`)
console.log(`The first check of risk, which compiles its patterns: ${firstRisk.toFixed(1)} ms`)
console.table(
  medians.map(({ name, median }) => ({
    question: name,
    'median ms': Number(median.toFixed(3)),
    'times the first row': Number((median / shortest).toFixed(1)),
  })),
)
