import * as z from 'zod'
import {unlessFails} from '../model/problem'
import {gitOutput} from '../system/repository'
import {tipOf} from './last-build'
import type {Project} from './locate'
import {stateFile} from './state-file'

const failedPushSchema = z.object({
  remote: z.string(),
  branch: z.string(),
  commit: z.string(),
  message: z.string(),
  /** Pushes by hand. */
  command: z.string(),
})
export type FailedPush = z.infer<typeof failedPushSchema>

const stored = stateFile('failed-push.json', failedPushSchema.nullable(), null)

/** Null says that a push has succeeded. */
export function notePush(project: Project, failure: FailedPush | null): void {
  stored.write(project, failure)
}

/** The last push, if it failed and the user has neither pushed its commit since nor deleted the branch. */
export function failedPush(project: Project): FailedPush | null {
  const failure = stored.read(project)
  if (!failure || !project.repository || !tipOf(project, failure.branch)) return null
  const holders = ['for-each-ref', `--contains=${failure.commit}`, `refs/remotes/${failure.remote}`]
  return unlessFails(() => gitOutput(project.dir, holders)) === '' ? failure : null
}
