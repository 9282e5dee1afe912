export const EASY = 'commit and push'
export const HARD =
  'Design a distributed rate limiter that stays correct across three regions under network partitions, and weigh the trade-offs between the approaches.'
export const HARD_BUG =
  'Our payment worker intermittently deadlocks in production under load and two earlier fixes did not help. Find the root cause of the race condition.'
export const ORDINARY = 'Add a --json flag to the export command and cover it with tests'
