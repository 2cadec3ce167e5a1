import {join} from 'node:path'
import type * as z from 'zod'
import {readRecord, writeWhole} from '../system/files'
import type {Project} from './locate'

type Place = Pick<Project, 'state'>

/** A small JSON file in a project's state folder. One that is missing or damaged reads as `empty`. */
export function stateFile<Value>(
  name: string,
  schema: z.ZodType<Value>,
  empty: Value,
): {read(project: Place): Value; write(project: Place, value: Value): void} {
  return {
    read: ({state}) => readRecord(join(state, name), schema) ?? empty,
    write: ({state}, value) => writeWhole(join(state, name), JSON.stringify(value)),
  }
}
