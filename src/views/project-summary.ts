import type {EventOf} from '../model/events'
import {aimedAt, commandAimedAt} from '../model/from-elsewhere'
import {isSetAside} from '../model/plan'
import {cli, count, shellWord} from '../model/text'
import type {ProjectStatus, TaskStatus} from './status'

/** The most pressing first. */
const kinds = ['question', 'crashed', 'unreadable', 'ended', 'paused', 'failed', 'blocked', 'push', 'unmerged'] as const

/** A run that ends for one of these reasons leaves no task to show it, and the next run would end alike. */
const endsToMend = [
  'error',
  'refused',
  'red-gates',
  'cannot-park',
  'agent-unavailable',
  'consecutive-failures',
  'no-progress',
]

export interface Need {
  kind: (typeof kinds)[number]
  taskId: string | null
  text: string
  /** It works from any folder. */
  command: string
}

/** One project in `status --all`. This is its JSON, so fields are only ever added. */
export interface ProjectSummary
  extends Pick<ProjectStatus, 'project' | 'run' | 'counts' | 'costUsd' | 'costIsEstimate' | 'tokens'> {
  dir: string
  needs: Need[]
}

export function summaryOf(dir: string, status: ProjectStatus, ended?: EventOf<'run-ended'>): ProjectSummary {
  const {project, run, counts, costUsd, costIsEstimate, tokens, specs, failedPush, unmerged} = status
  const need = (kind: Need['kind'], text: string, command?: string): Need => needIn(dir, kind, text, command)
  const taskNeed = ({id, status, question, reason}: TaskStatus): Need => {
    const [kind, word] = [status === 'failed' ? 'failed' : 'blocked', shellWord(id)] as const
    const about = question
      ? need('question', `${id} asks: ${question}`, `${cli} answer ${word} "…"`)
      : need(
          kind,
          `${id} ${kind === 'failed' ? 'failed' : 'is blocked'}${reason ? `: ${reason}` : '.'}`,
          `${cli} task show ${word}`,
        )
    return {...about, taskId: id}
  }
  const needs = [
    run?.state === 'crashed' && need('crashed', 'The run crashed, and its agent may still be at work.'),
    run?.state === 'paused' && need('paused', 'The run is paused.', `${cli} resume`),
    ended &&
      endsToMend.includes(ended.reason) &&
      need('ended', aimedAt(dir, `${ended.message} ${ended.nextStep ?? ''}`.trim())),
    failedPush && need('push', failedPush.message, failedPush.command),
    ...specs.flatMap(({tasks}) => tasks.filter(isSetAside).map(taskNeed)),
    // While a run is adding to the branch, there is nothing to merge yet.
    ...(run && !run.endReason && run.state !== 'crashed' ? [] : unmerged).map(
      ({branch, taskIds}) =>
        taskIds.length > 0 && need('unmerged', `${branch} has ${count(taskIds.length, 'finished task')} to merge.`),
    ),
  ].flatMap((each) => each || [])
  return {
    project,
    dir,
    run,
    counts,
    costUsd,
    costIsEstimate,
    tokens,
    needs: needs.sort((a, b) => rankOf(a) - rankOf(b)),
  }
}

export function needIn(dir: string, kind: Need['kind'], text: string, command = `${cli} status`): Need {
  return {kind, taskId: null, text, command: commandAimedAt(dir, command)}
}

/** Those that need the user come first, then those at work, and then the ones that ran last. */
export function byNeed(projects: readonly ProjectSummary[]): ProjectSummary[] {
  const rank = ({needs: [first], run}: ProjectSummary): number =>
    first ? rankOf(first) : kinds.length + (run && !run.endReason ? 0 : 1)
  const began = ({run}: ProjectSummary): number => (run ? Date.parse(run.startedAt) : 0)
  return projects.toSorted((a, b) => rank(a) - rank(b) || began(b) - began(a))
}

function rankOf({kind}: Need): number {
  return kinds.indexOf(kind)
}
