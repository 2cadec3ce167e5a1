import {availableParallelism} from 'node:os'
import type {Config} from '../model/config'

/** How many trees may be gated at once. A test suite seldom keeps to one core. */
export function parallelGates({limits}: Config, cores = availableParallelism()): number {
  return limits.parallelGates ?? Math.max(Math.min(cores, 2), Math.floor(cores / 2))
}
