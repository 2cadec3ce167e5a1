import {oneLine, printable} from '../model/text'
import {dotted, outcomeWords} from '../ui/figures'
import {reportSummary, toneOf} from '../ui/report-summary'
import {stageMarks, stageTimes, standingWords} from '../ui/stage-words'
import {byAttention} from '../views/attention'
import type {Report, ReportedTask} from '../views/report'
import {type Rework, reworkSign} from '../views/rework'
import type {ProjectStatus, TaskStatus} from '../views/status'
import type {Group, Overview, TaskEntry} from './page-data'

interface Facts {
  report: Report
  status: ProjectStatus
  versions: ReadonlyMap<string, string>
  rework: ReadonlyMap<string, Rework>
}

type Standing = Pick<TaskEntry, 'group' | 'label' | 'tone' | 'signs'>

const groups: readonly Group[] = ['needs', 'look', 'done', 'open', 'skipped', 'earlier']

const byStatus: Record<TaskStatus['status'], Omit<Standing, 'signs'>> = {
  blocked: {group: 'needs', label: 'Blocked', tone: 'caution'},
  failed: {group: 'needs', label: 'Failed', tone: 'bad'},
  completed: {group: 'done', label: 'Done', tone: 'good'},
  in_progress: {group: 'open', label: 'Being built', tone: 'idle'},
  pending: {group: 'open', label: 'Pending', tone: 'idle'},
  skipped: {group: 'skipped', label: 'Skipped', tone: 'idle'},
}

/** The run's report, with every task of the plan as it is now. It holds no diff. */
export function overviewOf(revision: string, facts: Facts): Overview {
  const {report} = facts
  const {run, attempts, needs, warnings} = report
  const {headline, subtitle, figures} = reportSummary(report)
  const percent = (ms: number): number => (100 * ms) / Math.max(1, run.durationMs)
  return {
    revision,
    project: oneLine(report.project),
    headline,
    subtitle: oneLine(subtitle),
    figures,
    isLive: run.state === 'running',
    bars: attempts.map((attempt) => {
      const {taskId, outcome, cause, role, worker, startMs, durationMs} = attempt
      return {
        taskId,
        description: oneLine(dotted(taskId, outcomeWords(cause ?? outcome, role), stageTimes(attempt))),
        tone: toneOf(outcome),
        lane: worker ?? 1,
        left: percent(startMs),
        width: percent(durationMs),
        marks: stageMarks(attempt),
      }
    }),
    notices: needs
      .filter(({taskId}) => taskId === null)
      .map(({title, reason, commands}) => ({
        text: printable(`${title}. ${reason}`),
        commands: commands.map(printable),
      })),
    warnings: warnings.map(printable),
    tasks: entriesOf(facts),
  }
}

function entriesOf({report, status, versions, rework}: Facts): TaskEntry[] {
  const reported = new Map(report.tasks.map((task) => [task.id, task]))
  const tasks = status.specs
    .flatMap((spec) => spec.tasks)
    .map((task) => ({task, attention: reported.get(task.id)?.attention ?? []}))
  const entries = byAttention(tasks).map(({task}) => ({
    id: task.id,
    title: oneLine(task.title),
    status: task.status,
    version: versions.get(task.id) ?? '',
    ...withRework(
      withStage(
        standingOf(task, reported.get(task.id)),
        status.underWay.find(({id}) => id === task.id),
      ),
      rework.get(task.id),
    ),
  }))
  return groups.flatMap((group) => entries.filter((entry) => entry.group === group))
}

function standingOf({status, question}: TaskStatus, reported: ReportedTask | undefined): Standing {
  const plain = {...byStatus[status], ...(question && {label: 'Question'})}
  if (status !== 'completed') return {...plain, signs: [plain.label.toLowerCase()]}
  if (reported?.result !== 'done') return {...plain, group: 'earlier', signs: []}
  const signs = [...new Set(reported.attention.map(({kind}) => kind))]
  if (signs.length === 0) return {...plain, signs}
  return {group: 'look', label: ['Done', ...signs].join(', '), tone: 'caution', signs}
}

function withStage(standing: Standing, underWay: ProjectStatus['current'] | undefined): Standing {
  const stage = underWay?.stage
  if (!stage || stage === 'building') return standing
  const label = {reviewing: 'In review', queued: 'Queued', gating: 'Gating', landing: 'Landing'}[stage]
  return {...standing, label, signs: [standingWords(underWay)]}
}

function withRework(standing: Standing, rework: Rework | undefined): Standing {
  const sign = reworkSign(rework)
  if (!sign) return standing
  if (rework?.undone) return {...standing, label: 'Undone', signs: [sign]}
  return {...standing, label: `${standing.label}, ${sign}`, signs: [...standing.signs, sign]}
}
