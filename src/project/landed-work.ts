import {accountOf} from '../model/account'
import type {EventOf} from '../model/events'
import type {Redact} from '../model/text'
import type {Project} from './locate'
import {doneNotes} from './progress'
import {commitFinder} from './task-commits'

type Done = EventOf<'task-done'>

export interface LandedWork {
  /** As it is now. If no branch has it any more, as the journal noted it. */
  commit: string | null
  account: string | null
}

/** Looks up what landed tasks left. `done` is missing where the journal is, as in a fresh clone. */
export function landedWorkFinder(
  project: Project,
  redact: Redact,
): (task: {id: string; title: string}, done?: Done) => LandedWork {
  const findCommit = commitFinder(project)
  const noteOf = doneNotes(project)
  return ({id, title}, done) => {
    const found = done && !done.commit ? undefined : findCommit(id, done)
    // The journal of an earlier release has no account.
    const account = done?.account ?? accountOf(found?.body || noteOf(id, title), redact)
    return {commit: found?.hash ?? done?.commit ?? null, account: account || null}
  }
}
