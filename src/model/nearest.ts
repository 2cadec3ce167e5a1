import {closest, distance} from 'fastest-levenshtein'

export function didYouMean(typed: string, known: readonly string[]): string {
  // Of two that are equally near, the first wins.
  const begunFirst = [...known.filter((name) => name.startsWith(typed)), ...known]
  return known.length === 0 ? '' : `Did you mean "${closest(typed, begunFirst)}"?`
}

/** Those that a slip of the fingers or an abbreviation could have made into `typed`. */
export function resembling(typed: string, known: readonly string[]): string[] {
  const slips = Math.min(2, Math.floor(typed.length / 2))
  return known.filter((name) => distance(typed, name) <= slips || (typed.length > 1 && name.startsWith(typed)))
}
