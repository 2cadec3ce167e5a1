import {join} from 'node:path'
import type {GatePass} from '../../project/gate-pass'
import {fileNames} from '../../project/locate'
import {stampOf} from '../../system/files'
import type {Checkout} from '../../workspace/checkout'

export type Pass = Omit<GatePass, 'conditions' | 'records'>
type Sight = Omit<Pass, 'commit'>
/** The gates that were red in one round. */
type Red = ReadonlyMap<string, unknown>

/** Keeps the last commit on which all gates passed in this run. It starts no process and writes nothing. */
export class Passes {
  latest?: Pass
  /** From a skipped baseline until a round has passed: a gate may object to what the last run wrote in our files. */
  areOurFilesInDoubt = false
  private readonly unlanded = new WeakMap<Red, Sight>()

  /** A round of gates has let this tree's work through, and the tree has been inspected since. */
  noteRound(red: Red | undefined, checkout: Checkout): void {
    this.areOurFilesInDoubt = false
    if (red?.size === 0) this.unlanded.set(red, sightOf(checkout, [...checkout.lastIgnored, ...checkout.leftovers]))
  }

  /** The cause may lie outside the tree, and only the next run's first gates can tell. */
  noteFailure(): void {
    this.latest = undefined
  }

  noteLanding(commit: string | undefined, red: Red): void {
    const sight = this.unlanded.get(red)
    this.unlanded.delete(red)
    this.latest = commit && sight ? {...sight, commit} : undefined
  }
}

/** The files that a run writes itself, as git spells them. */
export function recordsIn({home}: Checkout): string[] {
  return [fileNames.plan, fileNames.progress, fileNames.learnings].map((name) => home + name)
}

/** What is in a tree now besides its commit. `untracked` may name paths that are gone. */
export function sightOf(checkout: Checkout, untracked: readonly string[]): Sight {
  const exists = (path: string): boolean => stampOf(join(checkout.git.root, path)) !== ''
  const records = recordsIn(checkout)
  const extras = [...new Set(untracked)].filter((path) => !checkout.isPrivate(path) && !records.includes(path))
  return {at: Date.now(), extras: extras.filter(exists).sort()}
}
