import { isObject } from './json'

/** Whether stored data has a shape. The plugin can import no schema library. */
export type ShapeCheck = (value: unknown) => boolean

export const isFlag: ShapeCheck = value => typeof value === 'boolean'
export const isCount: ShapeCheck = value => typeof value === 'number' && Number.isFinite(value)
export const isText: ShapeCheck = value => typeof value === 'string'

export const isTexts: ShapeCheck = value => Array.isArray(value) && value.every(isText)

export const among =
  (names: readonly unknown[]): ShapeCheck =>
  value =>
    names.includes(value)

export const optional =
  (check: ShapeCheck): ShapeCheck =>
  value =>
    value === undefined || check(value)

export const each =
  (check: ShapeCheck): ShapeCheck =>
  value =>
    isObject(value) && Object.values(value).every(check)

export const shaped =
  (fields: Record<string, ShapeCheck>): ShapeCheck =>
  value =>
    isObject(value) && Object.entries(fields).every(([name, check]) => check(value[name]))
