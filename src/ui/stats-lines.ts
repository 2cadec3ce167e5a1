import {formatEntry} from '../model/agent-entry'
import {formatLocalTime} from '../model/duration'
import {count, cut, oneLine} from '../model/text'
import type {Figures, Spending, Stats} from '../views/stats'
import {dotted, outcomeWords, spending} from './figures'
import {type Line, toned, verbatim} from './print'

const shownCauses = 5

export function statsLines({since, total, byAgent}: Stats): Line[] {
  const period = since ? `since ${formatLocalTime(Date.parse(since))}` : undefined
  if (byAgent.length === 0) return [`No agent has worked here ${period ?? 'yet'}.`]
  const named = byAgent.map(({agent, model, ...figures}) => ({
    name: oneLine(formatEntry({agent: agent ?? undefined, model: model ?? undefined})),
    figures,
  }))
  const title = period ? `Runs ${period}` : 'All runs'
  const isAlone = named.length === 1
  return [
    toned('strong', isAlone ? `${title}, with ${named[0]?.name}` : title),
    ...figureLines(total),
    ...(isAlone ? [] : named.flatMap(({name, figures}) => ['', toned('strong', name), ...figureLines(figures)])),
  ]
}

function figureLines(figures: Figures): Line[] {
  const {landed, landedFirstTry, parked, undone, redone, attempts, attemptsWithoutCost, perLanded, failures} = figures
  const row = (label: string, text: string): Line => verbatim([toned('faint', `  ${label.padEnd(17)}`), text])
  const spent = ({durationMs, tokens, costUsd, costIsEstimate}: Spending): string =>
    spending(durationMs, tokens, costUsd, costIsEstimate)
  const firstTry = landed > 0 && `${landedFirstTry} at the first try (${Math.round((100 * landedFirstTry) / landed)}%)`
  const isCostPartial = figures.costUsd !== null && attemptsWithoutCost > 0
  return [
    row('Tasks', dotted(`${landed} landed`, firstTry, `${parked} parked`)),
    ...(landed > 0 ? [row('Afterwards', dotted(`${undone} undone`, `${redone} redone`))] : []),
    row('Spent', dotted(count(attempts, 'attempt'), spent(figures))),
    ...(isCostPartial ? [row('', `${count(attemptsWithoutCost, 'attempt')} reported no cost.`)] : []),
    ...(perLanded ? [row('Per landed task', spent(perLanded))] : []),
    ...failures.slice(0, shownCauses).map(({cause, count: times, lastReason}, index) => {
      const last = lastReason && ` (last: ${cut(oneLine(lastReason), 60)})`
      return row(index === 0 ? 'Failures' : '', `${times} × ${outcomeWords(cause)}${last}`)
    }),
  ]
}
