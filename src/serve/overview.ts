import {oneLine, printable} from '../model/text'
import {dotted, outcomeWords} from '../ui/figures'
import {reportSummary, toneOf} from '../ui/report-summary'
import {byAttention} from '../views/attention'
import type {Report, ReportedTask} from '../views/report'
import type {ProjectStatus, TaskStatus} from '../views/status'
import type {Group, Overview, TaskEntry} from './page-data'

type Versions = ReadonlyMap<string, string>

const groups: readonly Group[] = ['needs', 'look', 'done', 'open', 'skipped', 'earlier']

const byStatus: Record<TaskStatus['status'], Pick<TaskEntry, 'group' | 'label' | 'tone'>> = {
  blocked: {group: 'needs', label: 'Blocked', tone: 'caution'},
  failed: {group: 'needs', label: 'Failed', tone: 'bad'},
  completed: {group: 'done', label: 'Done', tone: 'good'},
  in_progress: {group: 'open', label: 'Being built', tone: 'idle'},
  pending: {group: 'open', label: 'Pending', tone: 'idle'},
  skipped: {group: 'skipped', label: 'Skipped', tone: 'idle'},
}

/** The run's report, with every task of the plan as it is now. It holds no diff. */
export function overviewOf(revision: string, report: Report, status: ProjectStatus, versions: Versions): Overview {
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
    bars: attempts.map(({taskId, outcome, cause, role, worker, startMs, durationMs}) => ({
      taskId,
      description: oneLine(dotted(taskId, outcomeWords(cause ?? outcome, role))),
      tone: toneOf(outcome),
      lane: worker ?? 1,
      left: percent(startMs),
      width: percent(durationMs),
    })),
    notices: needs
      .filter(({taskId}) => taskId === null)
      .map(({title, reason, commands}) => ({
        text: printable(`${title}. ${reason}`),
        commands: commands.map(printable),
      })),
    warnings: warnings.map(printable),
    tasks: entriesOf(report, status, versions),
  }
}

function entriesOf(report: Report, {specs}: ProjectStatus, versions: Versions): TaskEntry[] {
  const reported = new Map(report.tasks.map((task) => [task.id, task]))
  const tasks = specs
    .flatMap((spec) => spec.tasks)
    .map((task) => ({task, attention: reported.get(task.id)?.attention ?? []}))
  const entries = byAttention(tasks).map(({task}) => ({
    ...entryOf(task, reported.get(task.id)),
    version: versions.get(task.id) ?? '',
  }))
  return groups.flatMap((group) => entries.filter((entry) => entry.group === group))
}

function entryOf(
  {id, title, status, question}: TaskStatus,
  reported: ReportedTask | undefined,
): Omit<TaskEntry, 'version'> {
  const entry = {id, title: oneLine(title), status, ...byStatus[status], ...(question && {label: 'Question'})}
  if (status !== 'completed') return {...entry, signs: [entry.label.toLowerCase()]}
  if (reported?.result !== 'done') return {...entry, group: 'earlier', signs: []}
  const signs = [...new Set(reported.attention.map(({kind}) => kind))]
  return signs.length > 0 ? {...entry, group: 'look', label: `Done, ${signs.join(', ')}`, tone: 'caution', signs} : {...entry, signs}
}
