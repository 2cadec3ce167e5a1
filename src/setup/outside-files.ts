import {initEdits, noteInitEdits} from '../project/init-edits'
import type {Project} from '../project/locate'
import {writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {gitOutput} from '../system/repository'
import {isLocal} from './init-local'

/** Writes a file outside our folder. Returns whether it joins the scaffold's commit: not with a change of the user's in it. */
export function writeOutside(project: Project, file: string, text: string): boolean {
  const root = project.repository?.root
  const path = pathFrom(root ?? project.dir, file)
  const status = ['--literal-pathspecs', 'status', '--porcelain', '--untracked-files=all', '--', path]
  const joins =
    root !== undefined && !isLocal(project) && (initEdits(project).includes(path) || gitOutput(root, status) === '')
  writeWhole(file, text)
  if (joins) noteInitEdits(project, [path])
  return joins
}
