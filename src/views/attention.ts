import {type ChangedFile, linesIn} from '../model/diff'
import type {RunEvent} from '../model/events'
import type {Proof} from '../model/proof'
import {count} from '../model/text'
import {assumedIn} from './account'

/** The most pressing first. */
const kinds = ['flagged', 'unproven', 'assumed', 'retried', 'large'] as const
const largeChange = {lines: 400, files: 20}

/** Why a task deserves a look. */
export interface Attention {
  kind: (typeof kinds)[number]
  why: string
}

interface Landed {
  flags: readonly string[]
  proof: Proof | null
  changes: readonly ChangedFile[]
}

/** `events` are that task's. */
export function attentionOf({flags, proof, changes}: Landed, events: readonly RunEvent[]): Attention[] {
  const whys = {
    flagged: flags,
    unproven: proof === 'unproven' ? ['Its verify passes without the work too.'] : [],
    assumed: assumedIn(events),
    retried: whyRetried(events),
    large: whyLarge(changes),
  }
  return kinds.flatMap((kind) => whys[kind].map((why) => ({kind, why})))
}

/** Those that deserve a look come first. Otherwise the order stays. */
export function byAttention<Task extends {attention: readonly Attention[]}>(tasks: readonly Task[]): Task[] {
  const rank = ({attention: [first]}: Task): number => (first ? kinds.indexOf(first.kind) : kinds.length)
  return tasks.toSorted((a, b) => rank(a) - rank(b))
}

function whyRetried(events: readonly RunEvent[]): string[] {
  const first = events.find((event) => event.type === 'attempt-started')
  const failed = events
    .filter((event) => event.type === 'attempt-ended')
    .filter(({role, outcome}) => !role && outcome === 'rejected')
  // Earlier runs may have spent tries too.
  const tries = failed.length + (first?.attempt ?? 1) - 1
  const reason = failed.at(-1)?.reason
  return tries > 0
    ? [`It landed after ${count(tries, 'failed try', 'failed tries')}${reason ? `: ${reason}` : '.'}`]
    : []
}

function whyLarge(changes: readonly ChangedFile[]): string[] {
  const written = changes.filter(({folded}) => folded !== 'generated')
  const lines = linesIn(written)
  const isLarge = lines > largeChange.lines || written.length > largeChange.files
  return isLarge ? [`It changes ${count(lines, 'line')} in ${count(written.length, 'file')}.`] : []
}
