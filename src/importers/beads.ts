import * as z from 'zod'
import {Problem} from '../model/problem'
import {parseLoosely, withoutNulls} from '../project/json-file'
import {parseRecord} from '../system/files'
import {type Item, tasksAmong} from './hierarchy'
import {type Importer, mendIt, type SourceFile} from './imported'
import {priorityOf} from './json-fields'
import {statusNamed} from './statuses'

const text = z.string().trim().optional()
const issueSchema = z.looseObject({
  id: z.string().trim().min(1),
  title: z.string().trim().min(1),
  description: text,
  design: text,
  notes: text,
  acceptance_criteria: text,
  status: text,
  issue_type: text,
  created_at: text,
  defer_until: text,
  comments: z.array(z.object({text})).default([]),
  dependencies: z.array(z.object({depends_on_id: z.string(), type: z.string().default('blocks')})).default([]),
})
type Issue = z.infer<typeof issueSchema>

const anyObject = z.looseObject({})
const memory = z.object({_type: z.literal('memory')})
const tombstone = z.object({status: z.literal('tombstone')})
const issueLine = z
  .looseObject({id: z.string(), title: z.string()})
  .refine((line) => ['issue_type', 'status', 'priority'].some((key) => key in line))
  .refine((line) => !['tasks', 'userStories', 'features'].some((key) => key in line))
const issueOrMemory = z.union([issueLine, memory])
const links = z.array(z.object({depends_on_id: z.string()})).min(1)
const listSchema = z
  .array(z.looseObject({id: z.string(), title: z.string()}))
  .refine((issues) => issues.some(({dependencies}) => links.safeParse(dependencies).success))

interface Entry {
  /** For messages. */
  place: string
  json: string
}

const internalTypes = ['message', 'molecule', 'gate', 'event']
const blockingTypes = ['blocks', 'waits-for', 'conditional-blocks']

/** `.beads/issues.jsonl`, which has an issue on each line. */
export const beadsImporter: Importer = (source) => {
  const entries = entriesIn(source)
  if (!entries) return undefined
  // A merge can leave two lines for one issue, and the later one counts.
  const all = new Map(entries.flatMap(issueOf).map((issue) => [issue.id, issue]))
  const issues = [...all.values()].filter(isWork).toSorted((a, b) => createdAt(a) - createdAt(b))
  const kept = new Set(issues.map(({id}) => id))
  const parents = new Set(issues.map(parentOf))
  const items = issues.map((issue): Item => {
    const {id, title, description, design, notes, issue_type, acceptance_criteria, comments} = issue
    const blockers = issue.dependencies.filter(({type}) => blockingTypes.includes(type))
    const isDeferred = issue.status !== 'closed' && Date.parse(issue.defer_until ?? '') > Date.now()
    const {status, caveats = []} = statusNamed(isDeferred ? 'deferred' : issue.status)
    if (status === 'pending' && blockers.some(({type}) => type === 'conditional-blocks'))
      caveats.push('Meant to run only if another task fails, but will run after it in any case')
    const parts = [
      description,
      design && `Design:\n${design}`,
      notes && `Notes:\n${notes}`,
      ...comments.map((comment) => comment.text && `Comment:\n${comment.text}`),
    ]
    return {
      id,
      title,
      description: parts.filter(Boolean).join('\n\n') || undefined,
      acceptanceCriteria: acceptance_criteria ? [acceptance_criteria] : undefined,
      status,
      caveats,
      priority: priorityOf(issue),
      dependsOn: blockers.map(({depends_on_id}) => depends_on_id).filter((other) => kept.has(other) || !all.has(other)),
      parent: parentOf(issue),
      // An epic that was never broken down is the work itself.
      isEpic: issue_type === 'milestone' || (issue_type === 'epic' && parents.has(id)),
    }
  })
  return {format: 'Beads list', tasks: tasksAmong(items)}
}

/** Undefined for another kind of file. The same issues may come as one JSON list. */
function entriesIn({name, text}: SourceFile): Entry[] | undefined {
  const listed = /^\s*\[/.test(text) ? listSchema.safeParse(parseRecord(text, z.unknown())).data : undefined
  if (listed) return listed.map((issue, index) => ({place: `${name}, issue ${index + 1}`, json: JSON.stringify(issue)}))
  const entries = text
    .split('\n')
    .map((line, index) => ({place: `${name}, line ${index + 1}`, json: line.trim()}))
    .filter(({json}) => json)
  const telling = /\.(jsonl|ndjson)$/i.test(name) ? entries : entries.slice(0, 1)
  return telling.some(({json}) => parseRecord(json, issueOrMemory)) ? entries : undefined
}

function issueOf({place, json}: Entry): Issue[] {
  const record = parseRecord(json, anyObject) && withoutNulls(parseLoosely(json))
  if (!record) throw new Problem(`${place}: not valid JSON. Each line must hold one whole issue.`, mendIt)
  if (memory.safeParse(record).success) return []
  const {data, error} = issueSchema.safeParse(record)
  if (data || tombstone.safeParse(record).success) return data ? [data] : []
  throw new Problem(`${place}: "${error.issues[0]?.path.join('.')}" is missing, empty or of the wrong kind.`, mendIt)
}

function isWork({status = '', issue_type = '', pinned, is_template, ephemeral}: Issue): boolean {
  if (pinned || is_template || ephemeral) return false
  return !['tombstone', 'pinned'].includes(status) && !internalTypes.includes(issue_type)
}

function parentOf({dependencies}: Issue): string | undefined {
  return dependencies.find(({type}) => type === 'parent-child')?.depends_on_id
}

/** The file is sorted by id, which is a hash. */
function createdAt({created_at = ''}: Issue): number {
  return Date.parse(created_at) || 0
}
