import * as z from 'zod'
import {isRecord} from '../project/json-file'
import type {ImportedTask} from './imported'
import {meaningOf, plain, statusNamed} from './statuses'

/** What other tools call each field, best first. Case, `_` and `-` do not count. */
const synonyms = {
  list: ['userStories', 'stories', 'features', 'tasks', 'items', 'todos'],
  groups: ['phases', 'taskGroups', 'specs', 'epics', 'groups', 'milestones'],
  order: ['taskOrder'],
  name: ['project', 'projectName', 'name', 'title'],
  context: ['description', 'context', 'overview', 'notes'],
  branchName: ['branchName', 'branch'],
  qualityLevel: ['qualityLevel'],
  gates: ['feedbackLoops', 'qualityGates'],
  command: ['command', 'cmd', 'run'],
  id: ['id', 'taskId', 'storyId', 'featureId', 'key'],
  title: ['title', 'name', 'issueTitle', 'summary', 'task'],
  description: ['description', 'details', 'body', 'text', 'content'],
  criteria: ['acceptanceCriteria', 'acceptance', 'criteria', 'steps'],
  dependsOn: ['dependsOn', 'dependencies', 'blockedBy', 'deps'],
  done: ['passes', 'passed', 'done', 'complete', 'completed'],
  status: ['status', 'state'],
  priority: ['priority'],
  detailFile: ['specFilePath', 'specFile', 'detailFile', 'spec'],
  bookkeeping: ['started', 'startedAt', 'completedAt', 'createdAt', 'updatedAt', 'retryCount'],
} as const

const plainSynonyms = new Map(Object.entries(synonyms).map(([field, names]) => [field, names.map(plain)]))

const priorityWords: Record<string, number> = {
  critical: 0,
  urgent: 0,
  highest: 0,
  high: 1,
  medium: 2,
  normal: 2,
  low: 3,
  lowest: 4,
}

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform((value) => String(value).trim())

export type Entry = Record<string, unknown>
type Field = keyof typeof synonyms

export function valuesOf(entry: Entry, field: Field): unknown[] {
  return keysOf(entry, field).map((key) => entry[key])
}

export function textOf(entry: Entry, field: Field): string | undefined {
  return valuesOf(entry, field).map(asText).find(Boolean)
}

export function asText(value: unknown): string | undefined {
  return scalar.safeParse(value).data || undefined
}

/** A word counts as a tier, and "P1" as 1. */
export function priorityOf(entry: Entry): number | undefined {
  const text = textOf(entry, 'priority')?.toLowerCase() ?? ''
  if (Object.hasOwn(priorityWords, text)) return priorityWords[text]
  return /^p?-?\d+(\.\d+)?$/.test(text) ? Number(text.replace('p', '')) : undefined
}

export function dependenciesOf(entry: Entry): string[] | undefined {
  if (valuesOf(entry, 'dependsOn').length === 0) return undefined
  const listed = valuesOf(entry, 'dependsOn').flatMap((value) => (typeof value === 'string' ? value.split(',') : value))
  return listed.flatMap((value) => (isRecord(value) ? textOf(value, 'id') : asText(value)) ?? [])
}

/** Undefined for an entry with no text to work from. */
export function taskFrom(entry: Entry): ImportedTask | undefined {
  const [id, named, described] = [textOf(entry, 'id'), textOf(entry, 'title'), textOf(entry, 'description')]
  // `spec` holds a path in some files and prose in others.
  const detailFile = valuesOf(entry, 'detailFile')
    .map(asText)
    .find((text) => /^[^\n]+\.[a-z]{2,8}$/i.test(text ?? ''))
  const title = named ?? described?.split(/\r?\n/)[0] ?? (detailFile && (id ?? detailFile))
  if (!title) return undefined
  const [criteriaKey] = keysOf(entry, 'criteria')
  const fields: Field[] = ['id', 'dependsOn', 'done', 'status', 'priority', 'bookkeeping']
  const read = new Set([criteriaKey, ...fields.flatMap((field) => keysOf(entry, field))])
  const extra = Object.entries(entry).filter(
    ([key, value]) =>
      !read.has(key) && !isEmpty(value) && ![title, described, detailFile].includes(asText(value) ?? ''),
  )
  return {
    id,
    title,
    description: described === title ? undefined : described,
    acceptanceCriteria: criteriaKey ? [entry[criteriaKey]].flat().flatMap(criterionOf) : undefined,
    dependsOn: dependenciesOf(entry),
    ...statusOf(entry),
    priority: priorityOf(entry),
    detailFile,
    extra: Object.fromEntries(extra),
  }
}

/** A done flag outranks `status`, because the flag is what the loops that keep both go by. */
function statusOf(entry: Entry): Pick<ImportedTask, 'status' | 'caveats'> {
  const [flag, status = ''] = [textOf(entry, 'done'), textOf(entry, 'status')]
  if (meaningOf(flag ?? status) === 'completed') return {status: 'completed'}
  if (meaningOf(status) === 'skipped') return {status: 'skipped'}
  return meaningOf(flag ?? status) ? {status: 'pending'} : statusNamed(flag ?? status)
}

function criterionOf(value: unknown): string[] {
  if (isEmpty(value)) return []
  const parts = isRecord(value) ? [textOf(value, 'title'), textOf(value, 'description')] : [asText(value)]
  return [parts.filter(Boolean).join(': ') || JSON.stringify(value)]
}

export function keysOf(entry: Entry, field: Field): string[] {
  const names = plainSynonyms.get(field) ?? []
  const rank = (key: string): number => names.indexOf(plain(key))
  return Object.keys(entry)
    .filter((key) => rank(key) >= 0)
    .sort((a, b) => rank(a) - rank(b))
}

function isEmpty(value: unknown): boolean {
  return value === null || value === '' || (Array.isArray(value) && value.length === 0)
}
