import {writeWhole} from '../system/files'
import {readOurFile} from './documents'
import {type Project, pathOf} from './locate'
import type {Save} from './plan-store'

export function steeringText(project: Project): string {
  return (readOurFile(project.origin ?? project, 'steering') ?? '')
    .replace(/<!--[\s\S]*?-->/g, '')
    .replaceAll('\r\n', '\n')
    .trim()
}

/** Whatever was added since `taken` was read stays, to become the next task. */
export function emptySteering(project: Project, taken: string, save: Save): void {
  // The user writes in their own checkout, where a run in a worktree guards no files.
  const write = project.origin ? writeWhole : save
  write(pathOf(project.origin ?? project, 'steering'), steeringText(project).replace(taken, '').trim())
}
