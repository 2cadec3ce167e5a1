import {formatDuration} from '../model/duration'
import {cli, count} from '../model/text'
import {totalTokens} from '../model/usage'
import {reviewHeadline} from '../views/account'
import {byAttention} from '../views/attention'
import {gateResult, proofNote} from '../views/event-words'
import type {Report, ReportedTask} from '../views/report'
import {reworkNote} from '../views/rework'
import type {TimedAttempt} from '../views/timeline'
import {dotted, outcomeWords, spending} from './figures'
import {type DiffFinder, diffSection} from './report-diff'
import {reportSummary, toneOf} from './report-summary'
import {stageMarks, stageTimes} from './stage-words'

/** `source` is null for an image that the page has no room for. */
export type ImageFinder = (path: string) => {name: string; source: string | null} | undefined

const needLabels = {question: 'Question', blocked: 'Blocked', failed: 'Failed', run: 'Run'}
const attentionLabels = {
  flagged: 'Flagged',
  unproven: 'Unproven',
  assumed: 'Assumed',
  retried: 'Retried',
  large: 'Large',
}
const mostOpenFiles = 8

/** The report in words, for either template. */
export function reportPage(report: Report, findImage: ImageFinder, findDiff: DiffFinder): object {
  const {project, run, needs, tasks, warnings} = report
  const ordered = byAttention(tasks)
  return {
    project,
    ...reportSummary(report),
    needs: needs.map((need) => ({...need, label: needLabels[need.kind], tone: toneOf(need.kind)})),
    ...timelineOf(report),
    tasksHeading: run.mode === 'plan' ? 'Specs' : 'Tasks',
    tasks: ordered.map((task) => taskCard(report, task, findImage, findDiff)),
    worthALook: ordered
      .filter(({attention}) => attention.length > 0)
      .map((task) => ({
        id: task.id,
        title: task.title,
        anchor: anchorOf(report, task.id),
        reasons: reasonsToLook(task),
      })),
    audits: report.audits.map((audit) => ({
      ...audit,
      added: audit.added.join(', '),
      criteria: audit.criteria.map((judgement) => ({...judgement, tone: toneOf(judgement.verdict)})),
    })),
    decisions: report.decisions.map(({id, specId, taskId, question, text}) => ({
      about: taskId ?? specId,
      question,
      words: text,
      drop: `${cli} hint --clear ${id}`,
    })),
    warnings,
    footer: dotted(`Run ${run.id}`, run.message),
  }
}

function reasonsToLook({attention}: ReportedTask): object[] {
  return attention.map(({kind, why}) => ({label: attentionLabels[kind], why}))
}

function taskCard(report: Report, task: ReportedTask, findImage: ImageFinder, findDiff: DiffFinder): object {
  const attempts = report.attempts.filter(({taskId, role}) => taskId === task.id && role !== 'audit')
  const result = task.rework?.undone ? 'undone' : task.result
  return {
    ...task,
    anchor: anchorOf(report, task.id),
    result,
    tone: toneOf(result),
    rework: reworkNote(task.rework),
    commit: task.commit?.slice(0, 7) ?? null,
    spending: spending(task.durationMs, task.tokens, task.costUsd, task.costIsEstimate),
    proof: task.proof && proofNote(task.proof),
    reasons: reasonsToLook(task),
    review: task.review && {...task.review, headline: reviewHeadline(task.review), tone: toneOf(task.review.verdict)},
    tries: attempts.map(tryRow),
    diff: diffSection(task, findDiff(task)),
    replacedBy: task.replacedBy?.join(', '),
    filesHeading: `${count(task.files.length, 'file')} changed`,
    fewFiles: task.files.length <= mostOpenFiles,
    images: [...new Set(attempts.flatMap(({images}) => images))].flatMap((path) => findImage(path) ?? []),
  }
}

function tryRow(attempt: TimedAttempt): object {
  const {agent, durationMs, usage, reason, output, outcome, gates} = attempt
  return {
    tone: toneOf(outcome),
    outcome: verdictOf(attempt),
    facts: dotted(
      agent,
      spending(durationMs, usage ? totalTokens(usage) : 0, usage?.costUsd ?? null, usage?.costIsEstimate),
    ),
    reason,
    output,
    gates: gates.map((gate) => ({
      command: gate.command,
      tone: gate.flaky || gate.knownFailures ? 'caution' : gate.passed ? 'good' : 'bad',
      result: `${gateResult(gate)} in ${formatDuration(gate.durationMs)}${gate.flaky ? ' (flaky)' : ''}`,
    })),
  }
}

const legend = [
  {tone: 'good', label: 'Verified'},
  {tone: 'bad', label: 'Failed try'},
  {tone: 'caution', label: 'Blocked or asked'},
  {tone: 'idle', label: 'Cut short or not ended'},
  {tone: 'wait', label: 'Waiting'},
  {tone: 'queued', label: 'Queued'},
  {tone: 'gating', label: 'Gating'},
  {tone: 'landing', label: 'Landing'},
]

function verdictOf({outcome, cause, role}: TimedAttempt): string {
  const word = cause ?? outcome
  return word === 'verified' && !role ? word : outcomeWords(word, role)
}

/** By position, because an id may hold anything. */
function anchorOf({tasks}: Report, taskId: string): string {
  return `task-${tasks.findIndex(({id}) => id === taskId) + 1}`
}

/** The run as bars, with a lane per worker and the waits across all of them, and as a list of steps. */
function timelineOf(report: Report): object {
  const {run, attempts, waits} = report
  const percent = (ms: number): string => ((100 * ms) / Math.max(1, run.durationMs)).toFixed(2)
  const clock = (ms: number): string =>
    new Date(Date.parse(run.startedAt) + ms).toLocaleTimeString('en-GB', {
      timeStyle: run.durationMs < 600_000 ? 'medium' : 'short',
    })
  const workers = [...new Set(attempts.map(({worker}) => worker ?? 1))].sort((a, b) => a - b)
  const steps = [
    ...waits.map((wait) => ({
      ...wait,
      lane: null,
      tone: 'wait',
      anchor: null,
      label: wait.reason,
      verdict: null,
      times: '',
      marks: [],
    })),
    ...attempts.map((attempt) => ({
      ...attempt,
      lane: attempt.worker ?? 1,
      tone: toneOf(attempt.outcome),
      anchor: attempt.role === 'audit' ? 'audits' : anchorOf(report, attempt.taskId),
      label: attempt.role ? `${attempt.role} of ${attempt.taskId}` : attempt.taskId,
      verdict: verdictOf(attempt),
      times: stageTimes(attempt),
      marks: stageMarks(attempt),
    })),
  ]
    .sort((a, b) => a.startMs - b.startMs)
    .map(({lane, tone, anchor, label, verdict, times, marks, startMs, durationMs}) => ({
      ...{lane, tone, anchor, label, marks, time: clock(startMs), left: percent(startMs), width: percent(durationMs)},
      description: dotted(
        label,
        verdict,
        formatDuration(durationMs),
        workers.length > 1 && lane !== null && `worker ${lane}`,
        times,
      ),
    }))
  return {
    steps,
    lanes: (workers.length > 0 ? workers : [1]).map((worker) => ({
      name: workers.length > 1 ? `Worker ${worker}` : null,
      bars: steps.filter(({lane}) => lane === null || lane === worker),
    })),
    ticks: [0, 0.5, 1].map((share) => clock(share * run.durationMs)),
    legend: legend.filter(({tone}) =>
      steps.some((step) => step.tone === tone || step.marks.some(({stage}) => stage === tone)),
    ),
  }
}
