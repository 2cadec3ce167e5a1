import {formatDuration} from '../model/duration'
import type {Standing} from '../views/run-view'
import {type Stage, stages} from '../views/stages'
import type {TimedAttempt} from '../views/timeline'
import {dotted} from './figures'

export function standingWords({stage, queuePlace}: Standing): string {
  return [stage, queuePlace && `place ${queuePlace} in the queue`].filter(Boolean).join(', ')
}

/** How many tasks are at each stage. */
export function stageTally(standings: readonly Standing[]): string {
  return dotted(
    ...['building', 'reviewing', 'queued', 'gating', 'landing'].map((name) => {
      const tasks = standings.filter(({stage}) => stage === name).length
      return tasks && `${tasks} ${name}`
    }),
  )
}

/** Where a try's time went. It is empty for one that was only ever building. */
export function stageTimes(attempt: TimedAttempt): string {
  if (attempt.stages.length < 2) return ''
  return stages
    .flatMap((name) => {
      const times = attempt.stages.filter(({stage}) => stage === name).map(({durationMs}) => durationMs)
      return times.length > 0 ? `${name} ${formatDuration(times.reduce((sum, ms) => sum + ms))}` : []
    })
    .join(', ')
}

/** What is drawn over a try's bar, in percentages of it. The bare bar is the building. */
export function stageMarks(attempt: TimedAttempt): {stage: Stage; left: number; width: number}[] {
  const percent = (ms: number): number => Math.round((1000 * ms) / Math.max(1, attempt.durationMs)) / 10
  return attempt.stages
    .filter(({stage}) => stage !== 'building')
    .map(({stage, startMs, durationMs}) => ({
      stage,
      left: percent(startMs - attempt.startMs),
      width: percent(durationMs),
    }))
}
