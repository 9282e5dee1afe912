import type { Tier } from '../core/tiers'
import type { Verdict } from '../core/verdict'
import { rate } from '../judges/embedded/judge'
import type { Judge, Question } from '../judges/judge'
import type { DoneWork } from '../judges/labeller'
import { personalJudge } from '../judges/personal/adjust'
import { emptyLayer, type Layer } from '../judges/personal/layer'
import { type Lesson, lessonOf, type Teacher } from '../judges/personal/learn'

/** Finished turns are labelled this many at a time, which shares the cost of the instructions. */
const TURNS_IN_BATCH = 5

/** What a conversation has for the personal layer. None of it is stored: a lesson is spent on the layer, and a text on a label. */
export class Learning {
  /** Absent while the `learn` option is off. */
  layer?: Layer
  /** A tier that was picked between turns, which is about the prompt to come. */
  picked?: Tier
  private readonly lessons: Lesson[] = []
  private readonly unlabelled: DoneWork[] = []

  get judge(): Judge {
    return personalJudge(this.layer)
  }

  teach(question: Question, taught: Verdict, teacher: Teacher): void {
    const base = this.layer && rate(question)
    if (base) this.lessons.push(lessonOf(question, base, taught, teacher))
  }

  /** Keeps a turn that only the embedded judge has seen, for Haiku to label. */
  keep(work: DoneWork): void {
    if (this.layer && this.unlabelled.push(work) > TURNS_IN_BATCH) this.unlabelled.shift()
  }

  get hasBatch(): boolean {
    return this.unlabelled.length >= TURNS_IN_BATCH
  }

  takeBatch(): DoneWork[] {
    return this.unlabelled.splice(0)
  }

  takeLessons(): Lesson[] {
    return this.lessons.splice(0)
  }

  forget(): void {
    this.takeBatch()
    this.takeLessons()
    this.picked = undefined
    this.layer &&= emptyLayer()
  }
}
