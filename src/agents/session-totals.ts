import {noUsage, totalTokens, type Usage, usageSince} from '../model/usage'
import type {CountedUsage} from './agent'

/** Notes a session's running total, and returns the part of it that had not been counted. */
export function countTotal(counted: CountedUsage, id: string, total: Usage): Usage {
  const before = counted.get(id) ?? noUsage
  counted.set(id, total)
  // A total that has shrunk was begun anew, as by a program that was ended before it could save it.
  return totalTokens(total) < totalTokens(before) ? total : usageSince(before, total)
}
