/** The command was typed wrongly. The entry prints the message and exits with 2. */
export class UsageError extends Error {}

export const USAGE_EXIT_CODE = 2
