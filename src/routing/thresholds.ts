/** The probabilities that the rules act on, apart from those that are plugin options. Tuned by replay. */
export const THRESHOLDS = {
  /** A fresh choice is the lowest tier that covers this much of the probability. */
  cover: 0.75,
  /** Work this likely to be deep does not run below the session's own model. */
  mayBeDeep: 0.3,
  follows: 0.5,
  newTask: 0.85,
}
