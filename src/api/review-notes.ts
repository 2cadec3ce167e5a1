import {join} from 'node:path'
import * as z from 'zod'
import {tasksOf} from '../model/plan'
import {type TaskNotes, taskNotesSchema} from '../model/review-notes'
import {landedPlan} from '../project/landed-plan'
import {digest, type Project} from '../project/locate'
import {readRecord, writeWhole} from '../system/files'

function notesFile({state}: Project): string {
  return join(state, 'review-notes.json')
}

export function readReviewNotes(project: Project): TaskNotes[] {
  return readRecord(notesFile(project), z.array(taskNotesSchema)) ?? []
}

export function saveReviewNotes(project: Project, notes: TaskNotes): void {
  const others = readReviewNotes(project).filter(({taskId}) => taskId !== notes.taskId)
  const isEmpty = notes.read === null && notes.message === '' && notes.comments.length === 0
  writeWhole(notesFile(project), JSON.stringify(isEmpty ? others : [...others, notes]))
}

/** What a read mark is given to, by task id. It is not the commit, which a rebase changes. */
export function readTaskVersions(project: Project): Map<string, string> {
  const tasks = tasksOf(landedPlan(project))
  return new Map(
    tasks.map(({id, status, completedAt, blockedReason}) => [
      id,
      digest(JSON.stringify([status, completedAt, blockedReason])),
    ]),
  )
}
