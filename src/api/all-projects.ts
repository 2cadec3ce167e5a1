import {basename} from 'node:path'
import {countTasks} from '../model/plan'
import {messageOf} from '../model/problem'
import {failedPush} from '../project/failed-push'
import {knownProjects, openKnown} from '../project/known-projects'
import type {Project} from '../project/locate'
import {workAtAGlance} from '../project/work-at-a-glance'
import {byNeed, needIn, type ProjectSummary, summaryOf} from '../views/project-summary'
import {projectStatus} from '../views/status'
import {latestRun} from './status'

/** Every project that this user has run, and that is still there. One that cannot be read hides no other. */
export function readAllProjects(): ProjectSummary[] {
  const summaries = knownProjects().flatMap((known) => {
    try {
      const project = openKnown(known)
      return project ? summarise(project) : []
    } catch (error) {
      return unreadable(known.dir, error)
    }
  })
  return byNeed(summaries)
}

/** Not `readStatus`, which asks git too often to be repeated for many projects. */
function summarise(project: Project): ProjectSummary {
  const {view, alive} = latestRun(project)
  const {plan, unmerged} = workAtAGlance(project)
  const status = projectStatus({
    project: view.started?.project || basename(project.dir),
    plan,
    unmerged: unmerged.map((work) => ({...work, merge: ''})),
    failedPush: failedPush(project),
    view,
    alive,
    parked: new Set(),
    now: Date.now(),
  })
  return summaryOf(project.dir, status, view.ended)
}

function unreadable(dir: string, error: unknown): ProjectSummary {
  const needs = [needIn(dir, 'unreadable', messageOf(error))]
  return {
    project: basename(dir),
    dir,
    run: null,
    counts: countTasks([]),
    costUsd: null,
    costIsEstimate: false,
    tokens: 0,
    needs,
  }
}
