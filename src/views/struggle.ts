import type {EventOf} from '../model/events'
import type {RunView} from './run-view'

type Ended = EventOf<'attempt-ended'>

const shortMs = 15_000

/** The signs that the latest attempts are getting nowhere. */
export function signsOfStruggle({attempts}: RunView): string[] {
  const latest: Ended[] = []
  for (let iteration = attempts.size; iteration > 0; iteration -= 1) {
    const ended = attempts.get(iteration)?.ended
    if (ended?.role) continue
    if (ended?.outcome === 'rejected') latest.push(ended)
    else if (ended && ended.outcome !== 'limited' && ended.outcome !== 'interrupted') break
  }
  const streak = (fits: (ended: Ended) => boolean): number => [...latest.map(fits), false].indexOf(false)
  const unchanged = streak(({changed}) => changed === false)
  const sameError = streak(({cause, errorHash}) => cause === 'gate' && errorHash === latest[0]?.errorHash)
  const short = streak(({durationMs, cause}) => durationMs < shortMs && cause !== 'unfinished')
  return [
    unchanged >= 2 && `no changes in ${unchanged} attempts`,
    sameError >= 2 && `the same gate error ${sameError} times`,
    short >= 2 && `${short} very short attempts`,
  ].filter((sign) => sign !== false)
}
