import {distance} from 'fastest-levenshtein'
import {isSettled, type Plan, planKeys} from '../model/plan'
import type {Fault} from '../model/plan-faults'
import {isRecord} from './json-file'

/** What people and other tools call our keys, in lower case and without `_` or `-`. */
const otherNames: Record<string, readonly string[]> = {
  dependsOn: ['dependencies', 'dependency', 'depends', 'deps', 'blockedby', 'requires', 'needs', 'prerequisites'],
  acceptanceCriteria: ['acceptance', 'criteria'],
  description: ['desc'],
  qualityGates: ['gates'],
  status: ['state'],
}

/** A plan may hold keys of the user's own, so only those that look meant as one of ours are named. */
export function nearMisses(plan: unknown): Fault[] {
  const specs = listAt(plan, 'specs')
  return [
    ...missesIn(plan, planKeys.plan, []),
    ...specs.flatMap((spec, s) => [
      ...missesIn(spec, planKeys.spec, ['specs', s]),
      ...listAt(spec, 'tasks').flatMap((task, t) => missesIn(task, planKeys.task, ['specs', s, 'tasks', t])),
    ]),
  ]
}

/** Once for the whole plan, since a plan that ranks one task mostly ranks them all. */
export function ignoredPriority({specs}: Plan): Fault[] {
  const paths = specs.flatMap(({tasks}, s) =>
    tasks.flatMap((task, t) =>
      task.priority === undefined || isSettled(task) ? [] : [['specs', s, 'tasks', t, 'priority']],
    ),
  )
  const message =
    "a task's priority has no effect on the order. Tasks are built from the top down, and `task move` reorders them."
  return paths.slice(0, 1).map((path) => ({path, message}))
}

function missesIn(entry: unknown, known: readonly string[], path: PropertyKey[]): Fault[] {
  if (!isRecord(entry)) return []
  return Object.keys(entry).flatMap((key) => {
    const meant = known.includes(key) ? undefined : known.find((ours) => !(ours in entry) && resembles(key, ours))
    return meant ? {path: [...path, key], message: `unknown key, which has no effect. Did you mean "${meant}"?`} : []
  })
}

function resembles(key: string, ours: string): boolean {
  const [typed, name] = [key.toLowerCase().replace(/[\s_-]/g, ''), ours.toLowerCase()]
  if (typed === name || otherNames[ours]?.includes(typed)) return true
  if (name.length < 5) return false
  const slips = distance(typed, name)
  // Two letters that are swapped count as two slips.
  return slips === 1 || (slips === 2 && (name.length > 8 || sorted(typed) === sorted(name)))
}

function sorted(word: string): string {
  return [...word].sort().join('')
}

function listAt(owner: unknown, key: string): unknown[] {
  const list = isRecord(owner) && owner[key]
  return Array.isArray(list) ? list : []
}
