import {formatLocalTime} from '../model/duration'
import {cut, oneLine} from '../model/text'
import type {Need, ProjectSummary} from '../views/project-summary'
import {countdown, dotted, spending, tally} from './figures'
import {type Line, toned, verbatim} from './print'

const shownNeeds = 3

export function allProjectsLines(projects: readonly ProjectSummary[]): Line[] {
  if (projects.length === 0) return ['No project has had a run yet.']
  return projects.flatMap((project) => ['', ...projectLines(project).map(verbatim)]).slice(1)
}

function projectLines({project, dir, run, counts, tokens, costUsd, costIsEstimate, needs}: ProjectSummary): Line[] {
  const ran = run && `${run.mode} of ${formatLocalTime(Date.parse(run.startedAt))}: ${run.state}`
  const more = needs.length - shownNeeds
  return [
    [toned('strong', oneLine(project)), toned('faint', `  ${dir}`)],
    ...(run ? [`  ${dotted(tally(counts), ran, spending(run.durationMs, tokens, costUsd, costIsEstimate))}`] : []),
    ...(run?.message && !needs.some(({kind}) => kind === 'ended') ? [`  ${cut(oneLine(run.message), 200)}`] : []),
    ...(run?.waitingUntil ? [`  ${countdown(run.agent, run.waitingUntil)}`] : []),
    ...needs.slice(0, shownNeeds).flatMap(needLines),
    ...(more > 0 ? [toned('caution', `  and ${more} more`)] : []),
  ]
}

function needLines({kind, text, command}: Need): Line[] {
  // How a run ended may hold a command, which must stay whole.
  const words = kind === 'ended' ? oneLine(text) : cut(oneLine(text), 200)
  return [[toned('caution', '  ■ '), words], toned('faint', `    Next: ${command}`)]
}
