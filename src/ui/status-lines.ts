import {formatEntry} from '../model/agent-entry'
import {buildCommand} from '../model/build-flags'
import {formatDuration} from '../model/duration'
import {stepAfterCrash, stepForSetAside} from '../model/next-step'
import {isSetAside, isSettled, type Status} from '../model/plan'
import {cli, count, cut, nthTry, someOf} from '../model/text'
import type {AttemptStatus, ProjectStatus, TaskStatus} from '../views/status'
import {setAsideLines} from './event-lines'
import {
  allowanceLines,
  countdown,
  dotted,
  flagLines,
  outcomeWords,
  progressBar,
  spending,
  struggleLines,
  tally,
} from './figures'
import {type Line, type Span, toned, verbatim, warningLine} from './print'
import {standingWords} from './stage-words'

const shownAttempts = 10
const shownFlagged = 20

const statusMarks: Record<Status, Span> = {
  pending: toned('faint', '○ '),
  in_progress: toned('strong', '▶ '),
  completed: toned('good', '✓ '),
  blocked: toned('caution', '■ '),
  failed: toned('bad', '✗ '),
  skipped: toned('faint', '- '),
}

export function statusLines(status: ProjectStatus): Line[] {
  const needAttention = status.specs
    .flatMap(({tasks}) => tasks)
    .filter((task) => isSetAside(task) || (task.parkedBranch && task.status === 'pending'))
  const next = nextStep(status)
  return [
    [toned('strong', status.project), `: ${tally(status.counts)}`],
    ...runLines(status),
    ...struggleLines(status.struggle),
    ...pushLines(status),
    ...(status.specs.length > 0 ? ['', ...specLines(status)] : []),
    ...status.unmerged.flatMap(({branch, taskIds}) => [
      '',
      `Finished on ${branch}, which is not merged yet: ${someOf(taskIds) || 'none'}`,
    ]),
    ...attemptLines(status.attempts),
    ...flaggedLines(status),
    ...needAttention.flatMap((task) => [
      '',
      [...taskLine(task), `: ${task.status}`],
      ...setAsideLines(task.id, task.reason, task.parkedBranch, task.question !== null, task.retry),
    ]),
    ...(next ? ['', `Next: ${next}`] : []),
  ]
}

/** Every spec with its tasks. A finished spec takes one line. */
export function planLines({specs}: ProjectStatus): Line[] {
  return specs.flatMap((spec) => [
    '',
    [
      toned('strong', spec.name),
      toned('faint', `  ${dotted(spec.id, count(spec.tasks.length, 'task'), isSettled(spec) && spec.status)}`),
    ],
    ...(isSettled(spec)
      ? []
      : spec.tasks.flatMap((task) => [
          ['  ', ...taskLine(task)],
          ...task.verify.map((command) => verbatim(toned('faint', `      verify: ${command}`))),
        ])),
  ])
}

export function taskLine({id, title, status}: TaskStatus): Span[] {
  return verbatim([statusMarks[status], `${id}  ${title}`])
}

function runLines({run, underWay, tokens, costUsd, costIsEstimate, allowances}: ProjectStatus): Line[] {
  if (!run) return [toned('faint', 'No run yet.')]
  const state = toned(run.state === 'crashed' ? 'bad' : 'strong', run.state)
  const facts = dotted(
    run.agent,
    count(run.iteration, 'attempt'),
    spending(run.durationMs, tokens, costUsd, costIsEstimate),
  )
  return [
    [`Run ${run.id} (${run.mode}): `, state, ` · ${facts}`],
    ...(run.message ? [run.message] : []),
    ...allowanceLines(allowances),
    ...(run.waitingUntil ? [countdown(run.agent, run.waitingUntil)] : []),
    ...underWay.map(({id, title, attempt, maxAttempts, ...standing}) => [
      statusMarks.in_progress,
      `${id}  ${title} (${nthTry(attempt, maxAttempts)})`,
      ...(standing.stage ? [`: ${standingWords(standing)}`] : []),
    ]),
  ]
}

function pushLines({failedPush}: ProjectStatus): Line[] {
  return failedPush ? [warningLine(failedPush.message), `Once that is mended, run \`${failedPush.command}\`.`] : []
}

function attemptLines(attempts: readonly AttemptStatus[]): Line[] {
  const lines = attempts.slice(-shownAttempts).map(({iteration, taskId, outcome, durationMs, ...entry}) => {
    const facts = dotted(
      formatEntry({agent: entry.agent, model: entry.model ?? undefined}),
      outcomeWords(outcome, entry.role),
      durationMs !== null && formatDuration(durationMs),
    )
    return toned('faint', `${String(iteration).padStart(3)}. ${taskId}  ${facts}`)
  })
  return lines.length > 0 ? ['', attempts.length > shownAttempts ? 'Last attempts' : 'Attempts', ...lines] : []
}

function flaggedLines({specs}: ProjectStatus): Line[] {
  const flagged = specs.flatMap(({tasks}) => tasks).filter(({flags}) => flags.length > 0)
  const lines = flagged.slice(-shownFlagged).flatMap((task) => [taskLine(task), ...flagLines(task.flags)])
  const note = flagged.length > shownFlagged ? ` (the last ${shownFlagged} of ${flagged.length}; --json has all)` : ''
  return lines.length > 0 ? ['', `Flagged${note}`, ...lines] : []
}

function specLines({specs}: ProjectStatus): Line[] {
  const width = Math.min(30, Math.max(...specs.map(({name}) => name.length)))
  const barWidth = Math.max(5, Math.min(20, (process.stdout.columns || 80) - width - 12))
  return specs.map(({name, counts}) => {
    const done = counts.completed + counts.skipped
    return [
      `${cut(name, width).padEnd(width)}  `,
      ...progressBar(done, counts.total, barWidth),
      ` ${done}/${counts.total}`,
    ]
  })
}

function nextStep(status: ProjectStatus): string | undefined {
  const {run, unmerged, buildFlags} = status
  if (run?.state === 'crashed')
    return `${stepAfterCrash(run.mode, buildFlags)} Until then its agent may work on; \`${cli} stop\` ends that.`
  if (run?.state === 'paused') return `\`${cli} resume\` lets it go on.`
  if (run && !run.endReason) return undefined
  if (unmerged[0]) {
    const merge = `\`${unmerged[0].merge}\``
    const step = stepForOpenTasks(status)
    return step ? `${step} To take the finished work now, run ${merge}.` : `${merge}.`
  }
  if (run?.mode === 'loop') return undefined
  if (status.counts.total === 0) return `write a spec (\`${cli} spec new "an idea"\` helps), then run \`${cli} plan\`.`
  return stepForOpenTasks(status)
}

function stepForOpenTasks({run, counts, specs, buildFlags, allowances}: ProjectStatus): string | undefined {
  const build = buildCommand(buildFlags)
  const setAside = specs.flatMap(({tasks}) => tasks).filter(isSetAside)
  // Unless a run has found that the open tasks only wait for those.
  const canGoOn = counts.pending > 0 && run?.endReason !== 'stuck'
  if (setAside.length > 0 && !canGoOn) return stepForSetAside(setAside, buildFlags)
  const isHeld = run?.endReason === 'max-quota' && allowances.length > 0
  return counts.pending > 0 ? `${isHeld ? 'once the allowance has reset, ' : ''}run \`${build}\`.` : undefined
}
