import {type Project, shown} from '../project/locate'
import {installSchemas} from '../setup/schemas/install'
import {refuseDuringRun} from './refuse-during-run'

/** For a project that is set up already, whose templates stay as they are. Returns the files that it wrote. */
export function renewSchemas(project: Project): string[] {
  refuseDuringRun(project)
  return installSchemas(project).map(shown)
}
