import { valueAt } from '../core/json'

/** Further back than any transcript is read, so that the conversation's first prompt is taken for the task. */
const FROM_THE_START = 1000

/** A session record of format 1 in today's shape, still to be checked. */
export function fromFormat1(stored: unknown): unknown {
  const old = (...path: string[]): unknown => valueAt(stored, 'routing', ...path)
  const isAutomaticFloor = old('floor', 'setBy') === 'judge'
  const caches = { entries: old('caches'), ttlMs: old('cacheTtlMs'), hasEffortMissed: old('hasEffortMissedCache') }
  const isStuck = old('loan') || old('isStuckAtDeep') || old('isFailing')

  return {
    format: 2,
    savedAt: valueAt(stored, 'savedAt'),
    ownModel: valueAt(stored, 'ownModel'),
    blocked: old('blocked'),
    twin: { real: caches, imagined: caches },
    taskAge: valueAt(stored, 'firstPrompt') === undefined ? undefined : FROM_THE_START,
    routing: {
      session: {
        isManual: old('isManual'),
        hasSent: old('hasSent'),
        tier: old('tier'),
        streak: old('streak'),
        floor: isAutomaticFloor ? undefined : old('floor', 'tier'),
        launch: old('launch'),
        pick: old('pick'),
        declined: old('refused'),
        standing: { tier: old('tier'), model: old('marker') ? old('marker', 'previousModel') : old('model') },
      },
      task: {
        floor: isAutomaticFloor ? old('floor', 'tier') : undefined,
        choice: old('ownValues'),
        touched: old('touched'),
        needsOwn: old('isAtLeastOwnEffort'),
        stuck: isStuck ? { loan: old('loan'), isAtDeep: old('isStuckAtDeep'), isFailing: old('isFailing') } : undefined,
        requirement: old('requirement'),
      },
      turn: {},
    },
  }
}
