import { createHash } from 'node:crypto'
import { rankOf, TIERS, type Tier } from '../../src/core/tiers'
import { certainOf, type Verdict } from '../../src/core/verdict'
import { adjust } from '../../src/judges/personal/adjust'
import { emptyLayer } from '../../src/judges/personal/layer'
import { type Lesson, learn, lessonOf } from '../../src/judges/personal/learn'
import type { Example } from './examples'
import { type JudgedExample, judgeAll, type Rater } from './out-of-fold'
import { groupBy } from './statistics'

const TEACHER_ACCURACY = 0.7

/**
 * A judge that is sure of the label, `accuracy` of the time, and otherwise sure of a tier beside it. A row's id fixes
 * its draw. The flags are those of `own`. A real judge's errors are not random, so this flatters it.
 */
export function simulatedOpinion({ id, tier }: { id: string; tier: Tier }, accuracy: number, own: Verdict): Verdict {
  const draw = createHash('sha256').update(`${id} ${accuracy}`).digest()
  const beside = TIERS.filter(other => Math.abs(rankOf(other) - rankOf(tier)) === 1)
  const said = draw.readUInt32LE(0) / 2 ** 32 < accuracy ? tier : (beside[draw.readUInt8(4) % beside.length] ?? tier)

  return { ...certainOf(said), stuck: own.stuck, follows: own.follows, newTask: own.newTask }
}

/** Each owner starts with an empty layer. Every prompt is judged before it is taught, `batch` prompts at a time. */
export function judgeLearning(examples: readonly Example[], rate: Rater, batch = 1): JudgedExample[] {
  return groupBy(examples, ({ owner }) => owner).flatMap(owned => {
    let layer = emptyLayer()
    const pending: Lesson[] = []

    return judgeAll(owned, (question, example) => {
      const base = rate(question)
      if (!base) return undefined
      const verdict = adjust(layer, question, base)
      pending.push(lessonOf(question, base, simulatedOpinion(example, TEACHER_ACCURACY, base), 'judge'))
      if (pending.length >= batch) layer = learn(layer, pending.splice(0))

      return verdict
    })
  })
}
