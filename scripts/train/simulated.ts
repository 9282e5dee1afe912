import { createHash } from 'node:crypto'
import { rankOf, TIERS } from '../../src/core/tiers'
import { certainOf, type Verdict } from '../../src/core/verdict'
import { adjust } from '../../src/judges/personal/adjust'
import { emptyLayer } from '../../src/judges/personal/layer'
import { type Lesson, learn, lessonOf } from '../../src/judges/personal/learn'
import type { Example } from './examples'
import { type JudgedExample, judgeAll, type Rater } from './out-of-fold'
import { groupBy } from './statistics'

const TEACHER_ACCURACY = 0.7

/** How often it sees a new task where there is none, as a share of how often it misses one. */
const FALSE_ALARMS = 1 / 3

type Labelled = Pick<Example, 'id' | 'tier' | 'newTask'>

/**
 * A judge that is sure of the label, `accuracy` of the time, and otherwise sure of a tier beside it. It sees that share
 * of new tasks. A row's id fixes its draw, and the other flags are those of `own`. A real judge's errors are not
 * random, so this flatters it.
 */
export function simulatedOpinion({ id, tier, newTask }: Labelled, accuracy: number, own: Verdict): Verdict {
  const draw = createHash('sha256').update(`${id} ${accuracy}`).digest()
  const happens = (chance: number, at: number): boolean => draw.readUInt32LE(at) / 2 ** 32 < chance
  const beside = TIERS.filter(other => Math.abs(rankOf(other) - rankOf(tier)) === 1)
  const said = happens(accuracy, 0) ? tier : (beside[draw.readUInt8(4) % beside.length] ?? tier)
  const seesNewTask = happens(newTask ? accuracy : FALSE_ALARMS * (1 - accuracy), 8)

  return { ...certainOf(said), stuck: own.stuck, follows: own.follows, newTask: Number(seesNewTask) }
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
