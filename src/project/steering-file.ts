import {readText} from '../system/files'
import {type Project, pathOf} from './locate'
import type {Save} from './plan-store'

export function steeringText(project: Project): string {
  return (readText(pathOf(project, 'steering')) ?? '')
    .replace(/<!--[\s\S]*?-->/g, '')
    .replaceAll('\r\n', '\n')
    .trim()
}

/** Whatever was added since `taken` was read stays, to become the next task. */
export function emptySteering(project: Project, taken: string, save: Save): void {
  save(pathOf(project, 'steering'), steeringText(project).replace(taken, '').trim())
}
