import * as z from 'zod'
import {parseObject} from './json-lines'

/** It becomes an argument, so it must not be able to pass for a flag or a path. */
const sessionId = z.string().regex(/^\w[\w-]{0,127}$/)

/** Reads a session's id from this key of a JSON line, of this `type` if one is given. */
export function idAt(key: string, type?: string): (line: string) => string | undefined {
  return (line) => {
    // A failed parse for each line of a flood would fill the heap.
    if (!line.includes(`"${key}"`)) return undefined
    const fields: Record<string, unknown> = {...parseObject(line)}
    return !type || fields.type === type ? sessionId.safeParse(fields[key]).data : undefined
  }
}
