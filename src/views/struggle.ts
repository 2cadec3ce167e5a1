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
  const streak = (fits: (ended: Ended) => boolean, sign: (length: number) => string): string[] => {
    const length = [...latest.map(fits), false].indexOf(false)
    return length >= 2 ? [sign(length)] : []
  }
  const sameGateError = ({cause, errorHash}: Ended): boolean => cause === 'gate' && errorHash === latest[0]?.errorHash
  return [
    ...streak(
      ({changed}) => changed === false,
      (length) => `no changes in ${length} attempts`,
    ),
    ...streak(sameGateError, (length) => `the same gate error ${length} times`),
    ...streak(
      ({durationMs, cause}) => durationMs < shortMs && cause !== 'unfinished',
      (length) => `${length} very short attempts`,
    ),
  ]
}
