import { type ModelName, shortNameOf } from '../core/models'
import type { Sent } from '../core/routes'

const DEFAULT_EFFORT = 'medium'

type Answered = Sent & { isSkill: boolean }

/**
 * Works out a session's own model and effort from its transcript. Newer versions announce the model, which stays the
 * own one while tiergear routes. In older ones it is whatever answers a plain prompt first.
 */
export class OwnModel {
  private own?: Sent
  private announced?: ModelName
  private last?: ModelName
  private isChangedByHand = false
  private isAtPrompt = false

  announce(model: ModelName): void {
    // A resumed session takes the model that answered last for its own, and tiergear puts the real one back.
    const isRestored = !this.isChangedByHand && this.announced !== undefined && model === this.last
    if (!isRestored) this.announced = model
  }

  changedByHand(): void {
    this.isChangedByHand = true
  }

  prompted(): void {
    this.isAtPrompt = true
  }

  /** `own` is absent where a skill or a fallback chose the model. `isSwitch`: the user changed it with no command. */
  answered({ model, effort, isSkill }: Answered): { own?: Sent; isSwitch: boolean } {
    const { own: before, isChangedByHand, isAtPrompt, announced } = this
    const isSkillsOwn = isSkill && model !== (announced ?? before?.model ?? model) && model !== this.last
    if (isSkillsOwn) return { isSwitch: false }
    this.last = model
    this.isChangedByHand = this.isAtPrompt = false
    if (isChangedByHand && announced) this.announced = model
    const ownModel = this.announced ?? (isAtPrompt || isChangedByHand || !before ? model : before.model)
    if (!announced && model !== ownModel) return { isSwitch: false }
    const isNew = !before || shortNameOf(before.model) !== shortNameOf(ownModel)
    const firstEffort = (shortNameOf(model) === shortNameOf(ownModel) && effort) || DEFAULT_EFFORT
    this.own = { model: ownModel, effort: isNew || isChangedByHand ? firstEffort : before.effort }

    return { own: this.own, isSwitch: before !== undefined && isNew && !isChangedByHand }
  }
}
