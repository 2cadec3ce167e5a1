import type {Mode} from '../model/events'
import {readOurFile} from './documents'
import type {Project} from './locate'
import {PlanStore} from './plan-store'
import {requireUsableSpecs} from './specs'

/** Refuses a file that the run could not use, while the user is still there to mend it. Returns warnings. */
export function checkInput(project: Project, mode: Mode): string[] {
  readOurFile(project, 'guardrails')
  if (mode === 'loop') return []
  for (const name of ['planPrompt', 'progress', 'learnings', 'steering'] as const) readOurFile(project, name)
  const store = new PlanStore(project)
  requireUsableSpecs(project, store.plan)
  return store.warnings()
}
