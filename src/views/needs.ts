import {isSetAside} from '../model/plan'
import {cli, shellWord} from '../model/text'
import type {ProjectStatus, TaskStatus} from './status'

/** Something that only the user can settle. The first command settles it; any others are alternatives. */
export interface Need {
  kind: 'question' | 'blocked' | 'failed' | 'run'
  taskId: string | null
  title: string
  reason: string
  parkedBranch: string | null
  commands: string[]
}

/** From the plan as it is now, so that what has been settled since the run is not asked for again. */
export function needsOf(status: ProjectStatus, nextStep: string | undefined): Need[] {
  const needs = status.specs.flatMap(({tasks}) => tasks.filter(isSetAside).map(taskNeed))
  return [...needs, ...runNeeds(status, nextStep)].sort(
    (a, b) => Number(b.kind === 'question') - Number(a.kind === 'question'),
  )
}

function taskNeed({id, title, status, reason, question, parkedBranch}: TaskStatus): Need {
  const word = `${id.startsWith('-') ? '-- ' : ''}${shellWord(id)}`
  const skip = `${cli} task skip ${word}`
  const task = {taskId: id, title, parkedBranch}
  if (question) return {kind: 'question', ...task, reason: question, commands: [`${cli} answer ${word} "…"`, skip]}
  const kind = status === 'failed' ? 'failed' : 'blocked'
  return {kind, ...task, reason: reason ?? '', commands: [`${cli} task retry ${word}`, skip]}
}

function runNeeds({run, counts}: ProjectStatus, nextStep: string | undefined): Need[] {
  if (!run) return []
  const need = (title: string, reason: string, command: string): Need[] => [
    {kind: 'run', taskId: null, title, reason, parkedBranch: null, commands: [`${cli} ${command}`]},
  ]
  if (run.state === 'crashed') return need('The run crashed', 'The next run picks up where it left off.', run.mode)
  if (!run.endReason) return []
  const ranItsCourse = run.endReason === 'done' || (run.endReason === 'stuck' && run.mode === 'build')
  if (!ranItsCourse)
    return need('The last run ended early', [run.message, nextStep].filter(Boolean).join(' '), run.mode)
  // Open tasks may only be waiting for those that are set aside.
  const canGoOn = counts.blocked + counts.failed === 0 && counts.pending > 0
  return canGoOn ? need('Tasks are still open', 'No run is working on them.', 'build') : []
}
