import type {Plan, Spec} from '../model/plan'
import {fixedTasks} from '../model/plan-draft'
import {hashOf} from '../project/specs'
import type {ImportedList} from './imported'
import type {Source} from './sources'

export interface Reading {
  list?: ImportedList
  /** What the spec records. Missing for a plain list and for a document. */
  format?: string
  warnings: string[]
}

const plainFormats = ['JSON task list', 'checkbox list']

/**
 * How to read a source for its spec. A spec that is under way keeps the reading that made its tasks, since another
 * would add the same work again under other titles.
 */
export function readingFor(plan: Plan, spec: Spec, source: Source): Reading {
  const {list} = source
  const {imported} = spec
  if (!list) return {format: imported?.format, warnings: []}
  const format = plainFormats.includes(list.format) ? undefined : list.format
  const fresh = {list, format, warnings: []}
  if (!imported || imported.format || spec.tasks.length === 0) return fresh
  const kept = (origin: string): string[] => [
    `The spec "${spec.id}" keeps the tasks that ${origin}. To read ${source.from} as a ${list.format}, import it with --name.`,
  ]
  if (!imported.ids)
    return format || imported.hash === hashOf(source.text) ? {warnings: kept('were planned for it')} : fresh
  if (!format || isUntouched(plan, spec)) return fresh
  return {list: source.plainList(), warnings: kept('it was first imported with')}
}

function isUntouched(plan: Plan, spec: Spec): boolean {
  const present = new Set(spec.tasks.map(({id}) => id))
  return (
    Object.values(spec.imported?.ids ?? {}).every((id) => present.has(id)) &&
    spec.tasks.every(({status, retryCount}) => status === 'pending' && !retryCount) &&
    fixedTasks(plan, spec, () => false).length === 0
  )
}
