import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { questionOf, readCorpus } from '../../scripts/train/examples'
import { fitModel, foldsOf } from '../../scripts/train/fit-model'
import { readWritten } from '../../scripts/train/written'
import { chanceAtLeast } from '../../src/core/verdict'
import { rateWith } from '../../src/judges/embedded/model'

const ROW = {
  id: '1',
  repo: 'a/b',
  session: 's',
  lang: 'en',
  previousReply: null,
  tier: 'quick',
  follows: false,
  stuck: false,
}

function corpusOf(rows) {
  const folder = mkdtempSync(join(tmpdir(), 'corpus-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'train.jsonl'), `\uFEFF${rows.map(row => JSON.stringify(row)).join('\r\n')}\r\n`)

  return readCorpus(join(folder, 'train.jsonl'))
}

it('fits the same model every time, and the model has learnt', () => {
  const examples = readWritten().filter(({ lang }) => ['hard.txt', 'trivial.txt', 'conversations.txt'].includes(lang))
  const model = fitModel(examples)
  const chanceOfDeep = prompt => chanceAtLeast(rateWith(model, { prompt }), 'deep')

  expect(fitModel(examples)).toEqual(model)
  expect(chanceOfDeep('design a replicated queue that never loses messages')).toBeGreaterThan(0.5)
  expect(chanceOfDeep('show me the last commit')).toBeLessThan(0.2)
}, 60_000)

it('keeps each owner in one fold', () => {
  const examples = corpusOf(
    ['a/one', 'b/one', 'a/two', 'c/one'].map(repo => ({ ...ROW, repo, session: repo, prompt: 'hi' })),
  )

  expect(foldsOf(examples, 2).map(fold => fold.map(({ owner }) => owner))).toEqual([
    ['a', 'a'],
    ['b', 'c'],
  ])
})

it("asks with the earlier turns' outcomes and never the turn's own", () => {
  const [first, , third] = corpusOf([
    { ...ROW, prompt: 'one', previousReply: 'unseen', requests: [[], []] },
    { ...ROW, prompt: 'two', previousReply: 'after one' },
    { ...ROW, prompt: 'three', requests: [[], [], []] },
  ])

  expect(questionOf(first)).toEqual({ prompt: 'one' })
  expect(questionOf(third).conversation.exchanges).toMatchObject([
    { prompt: 'one', reply: 'after one', requests: 2 },
    { prompt: 'two', reply: '', requests: 1 },
  ])
})

it('names the line and field of a bad row', () => {
  expect(() => corpusOf([{ ...ROW, prompt: 'hi', tier: 'huge' }])).toThrow(/line 1: .*tier/s)
})
