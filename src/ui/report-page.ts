import {formatDuration} from '../model/duration'
import {count} from '../model/text'
import {formatCost, formatTokens, totalTokens} from '../model/usage'
import {gateResult} from '../views/gate-words'
import type {Report, ReportedTask} from '../views/report'
import type {TimedAttempt} from '../views/timeline'
import {dotted, spending} from './figures'
import {anchorOf, timelineOf, toneOf, verdictOf} from './report-timeline'

/** `source` is null for an image that the page has no room for. */
export type ImageFinder = (path: string) => {name: string; source: string | null} | undefined

const needLabels = {question: 'Question', blocked: 'Blocked', failed: 'Failed', run: 'Run'}
const mostOpenFiles = 8

/** The report in words, for either template. */
export function reportPage(report: Report, findImage: ImageFinder): object {
  const {project, run, counts, needs, tasks, attempts, warnings} = report
  const began = new Date(run.startedAt).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'short'})
  return {
    project,
    headline: headline(report),
    subtitle: dotted(run.branch ? `${run.mode} on ${run.branch}` : run.mode, began, run.state !== 'ended' && run.state),
    figures: [
      {label: 'Plan', value: `${counts.completed} of ${counts.total} done`},
      {label: 'Time', value: formatDuration(run.durationMs)},
      {label: 'Attempts', value: String(attempts.length)},
      ...(run.tokens > 0 ? [{label: 'Tokens', value: formatTokens(run.tokens).replace(' tokens', '')}] : []),
      ...(run.costUsd === null ? [] : [{label: 'Cost', value: formatCost(run.costUsd)}]),
    ],
    needs: needs.map((need) => ({...need, label: needLabels[need.kind], tone: toneOf(need.kind)})),
    ...timelineOf(report),
    tasksHeading: run.mode === 'plan' ? 'Specs' : 'Tasks',
    tasks: tasks.map((task) => taskCard(report, task, findImage)),
    flagged: tasks
      .filter(({flags}) => flags.length > 0)
      .map((task) => ({...task, commit: task.commit?.slice(0, 7) ?? null})),
    audits: report.audits.map((audit) => ({
      ...audit,
      added: audit.added.join(', '),
      criteria: audit.criteria.map((judgement) => ({...judgement, tone: toneOf(judgement.verdict)})),
    })),
    warnings,
    footer: dotted(`Run ${run.id}`, run.message),
  }
}

function headline({run, tasks, needs}: Report): string {
  const settled = tasks.filter(({result}) => result === 'done' || result === 'planned').length
  const work = run.mode === 'plan' ? `${count(settled, 'spec')} planned` : `${count(settled, 'task')} done`
  const soFar = run.state === 'running' ? ' so far' : ''
  const flagged = tasks.filter(({flags}) => flags.length > 0).length
  return (
    work +
    soFar +
    (flagged > 0 ? `, ${flagged} flagged` : '') +
    (needs.length > 0 ? `, ${count(needs.length, 'thing needs', 'things need')} you` : '')
  )
}

function taskCard(report: Report, task: ReportedTask, findImage: ImageFinder): object {
  const attempts = report.attempts.filter(({taskId, role}) => taskId === task.id && role !== 'audit')
  return {
    ...task,
    anchor: anchorOf(report, task.id),
    tone: toneOf(task.result),
    commit: task.commit?.slice(0, 7) ?? null,
    spending: spending(task.durationMs, task.tokens, task.costUsd),
    tries: attempts.map(tryRow),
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
    facts: dotted(agent, spending(durationMs, usage ? totalTokens(usage) : 0, usage?.costUsd ?? null)),
    reason,
    output,
    gates: gates.map((gate) => ({
      command: gate.command,
      tone: gate.flaky || gate.knownFailures ? 'caution' : gate.passed ? 'good' : 'bad',
      result: `${gateResult(gate)} in ${formatDuration(gate.durationMs)}${gate.flaky ? ' (flaky)' : ''}`,
    })),
  }
}
