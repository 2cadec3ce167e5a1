/** `green` and `red` hold only as long as all that stands ahead lands. */
type Stage = 'waiting' | 'merging' | 'gating' | 'green' | 'red'

export interface Entry {
  id: string
  stage: Stage
  /** Goes up whenever what the task was merged onto turns out to be wrong. */
  round: number
  /** The commit that it is merged onto. Without one, the branch's tip. */
  onto?: string
  /** That with the task's work, for those behind to be merged onto. */
  commit?: string
}

/** The finished tasks, in the order in which they are to land. */
export interface Queue {
  entries: readonly Entry[]
  /** How many of them may be gated before the first has landed. */
  window: number
  widest: number
}

export type Report =
  | {kind: 'merged' | 'passed'; commit: string}
  | {kind: 'failed'}
  /** The branch or the work has changed, so the task has to be merged and gated again. */
  | {kind: 'outdated'}

export type Move = {id: string} & ({kind: 'joined' | 'landed' | 'left'} | (Report & {round: number}))

export function emptyQueue(widest: number): Queue {
  return {entries: [], window: widest, widest}
}

/** Every decision of the merge queue. */
export function advance(queue: Queue, move: Move): Queue {
  return startNextMerge(apply(queue, move))
}

/** Whether a task's result is final, since nothing stands ahead of it. */
export function isAtHead({entries}: Queue, id: string): boolean {
  return entries[0]?.id === id
}

function apply(queue: Queue, move: Move): Queue {
  const {entries, window, widest} = queue
  if (move.kind === 'joined') return {...queue, entries: [...entries, {id: move.id, stage: 'waiting', round: 0}]}
  const index = entries.findIndex(({id}) => id === move.id)
  const entry = entries[index]
  if (!entry || ('round' in move && move.round !== entry.round)) return queue

  const [ahead, behind] = [entries.slice(0, index), entries.slice(index + 1)]
  if (move.kind === 'landed') return {...queue, entries: [...ahead, ...behind], window: Math.min(widest, window + 1)}
  const next = move.kind === 'passed' || move.kind === 'merged' ? withCommit(entry, move) : withdrawn(entry, move.kind)
  // A red task that starts over may yet pass, and those behind were merged without it.
  const misleads = move.kind === 'outdated' || (entry.commit !== undefined && entry.commit !== next?.commit)
  const wasted = misleads && (move.kind === 'failed' || behind.some(({stage}) => stage !== 'waiting'))
  return {
    ...queue,
    entries: [...ahead, ...(next ? [next] : []), ...(misleads ? behind.map(startOver) : behind)],
    window: wasted ? Math.ceil(window / 2) : window,
  }
}

function withCommit(entry: Entry, {kind, commit}: Extract<Report, {commit: string}>): Entry {
  return {...entry, stage: kind === 'passed' ? 'green' : 'gating', commit}
}

/** A red task keeps its place, since the fault may be that of one ahead. */
function withdrawn(entry: Entry, why: Move['kind']): Entry | undefined {
  if (why === 'failed') return {...entry, stage: 'red', commit: undefined}
  return why === 'outdated' ? startOver(entry) : undefined
}

function startOver({id, round}: Entry): Entry {
  return {id, stage: 'waiting', round: round + 1}
}

/** One at a time and in order, since each is merged onto the result of the one before. */
function startNextMerge(queue: Queue): Queue {
  const index = queue.entries.findIndex(({stage}) => stage === 'waiting' || stage === 'merging')
  const entry = queue.entries[index]
  if (entry?.stage !== 'waiting') return queue
  const ahead = queue.entries.slice(0, index).filter(({stage}) => stage !== 'red')
  if (ahead.length >= queue.window) return queue
  return {...queue, entries: queue.entries.with(index, {...entry, stage: 'merging', onto: ahead.at(-1)?.commit})}
}
