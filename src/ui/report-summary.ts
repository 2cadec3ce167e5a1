import {type AgentAllowance, formatShare, nameOfWindow} from '../model/allowance'
import {formatDuration, formatLocalTime} from '../model/duration'
import {count} from '../model/text'
import {formatCost, formatTokens} from '../model/usage'
import type {Report} from '../views/report'
import {dotted} from './figures'

interface Summary {
  headline: string
  subtitle: string
  figures: {label: string; value: string}[]
}

/** The top of the report, saved or served. */
export function reportSummary(report: Report): Summary {
  const {run, counts, attempts} = report
  const began = new Date(run.startedAt).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'short'})
  const costLabel = run.costIsEstimate ? 'Cost (estimate)' : 'Cost'
  return {
    headline: headline(report),
    subtitle: dotted(run.branch ? `${run.mode} on ${run.branch}` : run.mode, began, run.state !== 'ended' && run.state),
    figures: [
      {label: 'Plan', value: `${counts.completed} of ${counts.total} done`},
      {label: 'Time', value: formatDuration(run.durationMs)},
      {label: 'Attempts', value: String(attempts.length)},
      ...(run.tokens > 0 ? [{label: 'Tokens', value: formatTokens(run.tokens).replace(' tokens', '')}] : []),
      ...(run.costUsd === null ? [] : [{label: costLabel, value: formatCost(run.costUsd)}]),
      ...report.allowances.flatMap(allowanceFigures),
    ],
  }
}

/** A window of a few hours is old news by the time that a report is read. */
function allowanceFigures({agent, windows, overage}: AgentAllowance): Summary['figures'] {
  const weekly = windows
    .filter(({span}) => span === 'weekly')
    .map((window) => {
      const reset = window.resetsAt ? `, until ${formatLocalTime(Date.parse(window.resetsAt))}` : ''
      return {label: `${agent}'s ${nameOfWindow(window)} allowance${reset}`, value: `${formatShare(window)} used`}
    })
  return [...weekly, ...(overage ? [{label: `${agent}'s extra usage`, value: 'Paid'}] : [])]
}

function headline({run, tasks, needs}: Report): string {
  const settled = tasks.filter(
    ({result, rework}) => (result === 'done' && !rework?.undone) || result === 'planned',
  ).length
  const work = run.mode === 'plan' ? `${count(settled, 'spec')} planned` : `${count(settled, 'task')} done`
  const soFar = run.state === 'running' ? ' so far' : ''
  const flagged = tasks.filter(({attention}) => attention.some(({kind}) => kind === 'flagged')).length
  const undone = tasks.filter(({rework}) => rework?.undone).length
  const needed = needs.length > 0 && `${count(needs.length, 'thing needs', 'things need')} you`
  return [work + soFar, undone > 0 && `${undone} undone`, flagged > 0 && `${flagged} flagged`, needed]
    .filter(Boolean)
    .join(', ')
}

export function toneOf(outcome: string | null): 'good' | 'bad' | 'caution' | 'idle' {
  if (['verified', 'provisional', 'done', 'planned', 'met', 'approved'].includes(outcome ?? '')) return 'good'
  if (['rejected', 'failed', 'missing', 'objected'].includes(outcome ?? '')) return 'bad'
  return ['blocked', 'question', 'unclear', 'replaced'].includes(outcome ?? '') ? 'caution' : 'idle'
}
