import {formatDuration} from '../model/duration'
import type {Report} from '../views/report'
import type {TimedAttempt} from '../views/timeline'
import {dotted, outcomeWords} from './figures'

const legend = [
  {tone: 'good', label: 'Verified'},
  {tone: 'bad', label: 'Failed try'},
  {tone: 'caution', label: 'Blocked or asked'},
  {tone: 'idle', label: 'Cut short or not ended'},
  {tone: 'wait', label: 'Waiting'},
]

export function toneOf(outcome: string | null): string {
  if (['verified', 'provisional', 'done', 'planned', 'met'].includes(outcome ?? '')) return 'good'
  if (['rejected', 'failed', 'missing'].includes(outcome ?? '')) return 'bad'
  return ['blocked', 'question', 'unclear'].includes(outcome ?? '') ? 'caution' : 'idle'
}

export function verdictOf({outcome, cause, role}: TimedAttempt): string {
  const word = cause ?? outcome
  return word === 'verified' && !role ? word : outcomeWords(word, role)
}

/** By position, because an id may hold anything. */
export function anchorOf({tasks}: Report, taskId: string): string {
  return `task-${tasks.findIndex(({id}) => id === taskId) + 1}`
}

/** The run as bars, with a lane per worker and the waits across all of them, and as a list of steps. */
export function timelineOf(report: Report): object {
  const {run, attempts, waits} = report
  const percent = (ms: number): string => ((100 * ms) / Math.max(1, run.durationMs)).toFixed(2)
  const clock = (ms: number): string =>
    new Date(Date.parse(run.startedAt) + ms).toLocaleTimeString('en-GB', {
      timeStyle: run.durationMs < 600_000 ? 'medium' : 'short',
    })
  const workers = [...new Set(attempts.map(({worker}) => worker ?? 1))].sort((a, b) => a - b)
  const steps = [
    ...waits.map((wait) => ({...wait, lane: null, tone: 'wait', anchor: null, label: wait.reason, verdict: null})),
    ...attempts.map((attempt) => ({
      ...attempt,
      lane: attempt.worker ?? 1,
      tone: toneOf(attempt.outcome),
      anchor: attempt.role === 'audit' ? 'audits' : anchorOf(report, attempt.taskId),
      label: attempt.role ? `${attempt.role} of ${attempt.taskId}` : attempt.taskId,
      verdict: verdictOf(attempt),
    })),
  ]
    .sort((a, b) => a.startMs - b.startMs)
    .map(({lane, tone, anchor, label, verdict, startMs, durationMs}) => ({
      ...{lane, tone, anchor, label, time: clock(startMs), left: percent(startMs), width: percent(durationMs)},
      description: dotted(
        label,
        verdict,
        formatDuration(durationMs),
        workers.length > 1 && lane !== null && `worker ${lane}`,
      ),
    }))
  return {
    steps,
    lanes: (workers.length > 0 ? workers : [1]).map((worker) => ({
      name: workers.length > 1 ? `Worker ${worker}` : null,
      bars: steps.filter(({lane}) => lane === null || lane === worker),
    })),
    ticks: [0, 0.5, 1].map((share) => clock(share * run.durationMs)),
    legend: legend.filter(({tone}) => steps.some((step) => step.tone === tone)),
  }
}
