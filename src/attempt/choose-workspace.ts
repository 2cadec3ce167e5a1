import {GitWorkspace} from './git/git-workspace'
import {PlainWorkspace} from './plain-workspace'
import type {RunContext} from './run-context'
import type {Workspace} from './workspace'

export interface WorkspaceOptions {
  commit: boolean
  allowDirty: boolean
}

/** Refuses, having changed nothing, a place where a commit with `sampleMessage` could not land. */
export async function chooseWorkspace(
  run: RunContext,
  options: WorkspaceOptions,
  sampleMessage: string,
): Promise<Workspace> {
  const {repository} = run.project
  return repository && options.commit
    ? GitWorkspace.check(run, repository, {...options, sampleMessage})
    : new PlainWorkspace(run)
}
