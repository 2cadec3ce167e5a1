import {join} from 'node:path'
import {type Task, tasksOf} from '../model/plan'
import {unlessFails} from '../model/problem'
import {readHistory} from '../project/history'
import {landedPlan} from '../project/landed-plan'
import {fileNames, type Project} from '../project/locate'
import {parsePlanShape} from '../project/plan-store'
import {readText} from '../system/files'
import {type Stats, statsOf} from '../views/stats'

export function readStats(project: Project, since?: number): Stats {
  const plan = landedPlan(project)
  const archived = (plan.archived ?? []).flatMap(({folder}) => (folder ? archivedTasks(project, folder) : []))
  return statsOf(readHistory(project), [...archived, ...tasksOf(plan)], since)
}

/** The archive is the user's to delete. */
function archivedTasks({home}: Project, folder: string): Task[] {
  const name = join(home, folder, fileNames.plan)
  return unlessFails(() => tasksOf(parsePlanShape({name, text: readText(name) ?? ''}))) ?? []
}
