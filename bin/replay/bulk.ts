/** Any of an object's members that hold no object or array. */
const FLAT_MEMBERS = String.raw`(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|[\w.+-]+),)*?`

/** A pattern for the start of an object, up to `member`. It enters nothing on the way, so `member` is the object's own. */
const objectWith = (member: string): string => String.raw`\{${FLAT_MEMBERS}(?:${member})`

const BULK_MEMBERS = [
  `"message":${objectWith(String.raw`"content":\[${objectWith('"type":"tool_result"')}`)}`,
  `"data":${objectWith(`"type":"(?:hook|bash)_progress"|"message":${objectWith('"type":"user"')}`)}`,
  `"attachment":${objectWith('"type":"(?!model"|plan_)')}`,
  `"type":"system",${FLAT_MEMBERS}"subtype":"(?!local_command"|compact_boundary")`,
  '"type":"(?:file-history-|api-request|last-prompt|queue-operation)',
]
/** A tool's failure counts toward a raise. Inside a text its quotes would be escaped. */
const FAILED = Buffer.from('is_error":true')
const BULK_ROW = new RegExp(`^${objectWith(BULK_MEMBERS.join('|'))}`)

/**
 * Whether the start of a transcript's row proves that it says nothing of prompts or cost. Most of a transcript is tool
 * output, and parsing it all would take a third longer. A row whose keys come in an order that hides the proof is
 * simply parsed.
 */
export const isBulk = (head: string, line: Buffer): boolean => BULK_ROW.test(head) && !line.includes(FAILED)
