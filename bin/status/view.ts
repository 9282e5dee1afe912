import { type JsonObject, valueAt } from '../../src/core/json'
import { modelOf, shortNameOf } from '../../src/core/models'
import { parseEffort } from '../../src/core/tiers'
import { cents } from '../../src/costs/wording'
import type { Status } from '../../src/records/status'
import { printable } from '../../src/text/printable'

export const FIELDS = ['tier', 'state', 'model', 'effort', 'saving', 'dial'] as const

export type StatusRequest = { field?: (typeof FIELDS)[number]; session?: string; json?: boolean; format?: string }

/** tiergear's record of a session, with its gaps filled from Claude Code's status JSON. Null is unknown. */
type View = { [Key in keyof Status | 'modelName']: (Status & { modelName: string })[Key] | null }

const PLACEHOLDER = /\{(tier|state|model|modelName|effort|saving|dial|line)\}/g

export const textAt = (host: unknown, ...path: string[]): string | undefined =>
  [valueAt(host, ...path)].find((value): value is string => typeof value === 'string' && value !== '')

function viewOf(status: Status | undefined, host: JsonObject | undefined): View | null {
  const ownId = textAt(host, 'model', 'id') ?? textAt(host, 'model')
  const ownEffort = parseEffort(valueAt(host, 'effort', 'level'))
  if (!status && !ownId && !ownEffort) return null
  const ownModel = ownId && shortNameOf(ownId)
  const model = status?.model ?? ownModel ?? null
  const modelId = status?.model ? status.modelId : (ownId ?? null)
  // The session's own effort says nothing about another model, which may have none.
  const isOwn = !status?.model || status.model === ownModel
  const ownName = isOwn ? textAt(host, 'model', 'display_name') : undefined

  return {
    session: status?.session ?? textAt(host, 'session_id') ?? null,
    updatedAt: status?.updatedAt ?? null,
    state: status?.state ?? null,
    tier: status?.tier ?? null,
    model,
    modelId,
    modelName: ownName ?? (model && (modelOf(modelId ?? model)?.name ?? modelId ?? model)),
    effort: status?.effort ?? (isOwn ? ownEffort : undefined) ?? null,
    saving: status?.saving ?? null,
    dial: status?.dial ?? null,
    line: status?.line || null,
  }
}

const textOf = (value: View[keyof View]): string | undefined =>
  typeof value === 'number' ? cents(value) : (value ?? undefined)

function filled(template: string, view: View): string {
  let hasValue = false
  const text = template.replace(PLACEHOLDER, (_, name: keyof View) => {
    hasValue ||= view[name] !== null

    return printable(`${textOf(view[name]) ?? (name === 'tier' ? 'unset' : '-')}`)
  })

  return hasValue ? text : ''
}

/** What `tiergear status` prints. Empty hides a status line's widget. */
export function statusText(request: StatusRequest, status: Status | undefined, host: JsonObject | undefined): string {
  const view = viewOf(status, host)
  if (request.field) return printable(textOf(view?.[request.field] ?? null) ?? '')
  if (request.json) return JSON.stringify(view)
  if (!view) return ''
  if (request.format !== undefined) return filled(request.format, view)
  const { state, tier, model, effort } = view
  const pair = (model || effort) && `${model ?? '-'}/${effort ?? '-'}`

  return printable([state === 'manual' ? state : tier, pair].filter(Boolean).join(' · '))
}
