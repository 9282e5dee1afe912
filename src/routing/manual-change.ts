const CONFIRMATION = /^\W*(Set (model|effort)|Effort level set)/i

/** Whether the output of `/model` or `/effort` tells of a choice made, as against one cancelled, refused or only looked at. */
export const isManualChange = (output: string): boolean => CONFIRMATION.test(output)
