import * as z from 'zod'
import {didYouMean, resembling} from '../model/nearest'
import {isRecord} from './json-file'

export interface UnknownKey {
  path: string[]
  /** The keys that may stand beside it. */
  siblings: string[]
}

export function unknownKeys(value: unknown, schema: z.core.$ZodType, path: string[]): UnknownKey[] {
  if (!isRecord(value)) return []
  const inner = unwrapped(schema)
  return Object.entries(value).flatMap(([key, child]) => {
    if (inner instanceof z.ZodRecord) return unknownKeys(child, inner.valueType, [...path, key])
    if (!(inner instanceof z.ZodObject)) return []
    const siblings = Object.keys(inner.shape)
    return siblings.includes(key)
      ? unknownKeys(child, inner.shape[key], [...path, key])
      : {path: [...path, key], siblings}
  })
}

/** A key is as often in the wrong place as misspelt. */
export function adviceFor({path, siblings}: UnknownKey, schema: z.core.$ZodType): string {
  const key = path.at(-1) ?? ''
  const places = keyPaths(schema).filter((known) => known.at(-1) === key)
  if (places.length > 0) return `Did you mean ${places.map((place) => `"${place.join('.')}"`).join(' or ')}?`
  // The schema lists the main key first, such as qualityGates before redGates.
  const containing = siblings.filter((sibling) => sibling.toLowerCase().includes(key.toLowerCase())).slice(0, 1)
  return didYouMean(key, [...resembling(key, siblings), ...containing]) || `Known here: ${siblings.join(', ')}.`
}

function keyPaths(schema: z.core.$ZodType): string[][] {
  const inner = unwrapped(schema)
  if (!(inner instanceof z.ZodObject)) return []
  return Object.entries(inner.shape).flatMap(([key, child]) => [
    [key],
    ...keyPaths(child).map((rest) => [key, ...rest]),
  ])
}

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  const wraps = schema instanceof z.ZodOptional || schema instanceof z.ZodPrefault || schema instanceof z.ZodDefault
  return wraps ? unwrapped(schema.unwrap()) : schema
}
