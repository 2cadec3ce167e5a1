import {History, milestoneSchema} from '../model/history'
import {parseRecord, readText} from '../system/files'
import {journalFile, runIds} from './journal'
import type {Project} from './locate'

/** Spares parsing the other lines. */
const milestone = /"(?:run-started|attempt-started|attempt-ended|task-done|task-blocked|task-failed)"/

/** From the journals, which are never pruned. */
export function readHistory(project: Project): History {
  const history = new History()
  for (const runId of runIds(project)) {
    for (const line of readText(journalFile(project, runId))?.split('\n') ?? []) {
      const event = milestone.test(line) && parseRecord(line, milestoneSchema)
      if (event) history.apply(event)
    }
  }
  return history
}
