import * as z from 'zod'
import {gitOutput} from '../system/repository'
import type {Project} from './locate'
import {stateFile} from './state-file'

const lastBuildSchema = z.object({
  flags: z.array(z.string()),
  branch: z.string().optional(),
  /** The tip of `branch` when the build began. */
  base: z.string().optional(),
})
export type LastBuild = z.infer<typeof lastBuildSchema>

/** Not in the journal, since it has to outlast any number of `plan` runs and the pruning of logs. */
const stored = stateFile<LastBuild>('last-build.json', lastBuildSchema, {flags: []})

export function lastBuild(project: Project): LastBuild {
  return stored.read(project)
}

export function noteBuild(project: Project, flags: string[], branch: string | undefined): void {
  stored.write(project, {flags, branch, base: branch && tipOf(project, branch)})
}

/** Empty if there is no such branch. */
export function tipOf({dir}: Project, branch: string): string {
  return gitOutput(dir, ['rev-list', '--ignore-missing', '--max-count=1', `refs/heads/${branch}`, '--']).trim()
}
