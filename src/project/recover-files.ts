import {readFileSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {type Emit, type Mode, warning} from '../model/events'
import {findTask, tasksOf} from '../model/plan'
import {Problem} from '../model/problem'
import {isProof} from '../model/proof'
import {someOf} from '../model/text'
import {copyWhole, filesBelow, isHalfWritten, readText, stampOf} from '../system/files'
import {parseLayer} from './config'
import {differsOnlyInLayout} from './layout'
import {copiesFolder, fileNames, homeName, type Project, shown} from './locate'
import {PlanStore} from './plan-store'
import {lacksEntries} from './progress'
import type {RunLogs} from './run-logs'
import {readUserFile} from './user-file'

interface Recovery {
  project: Project
  /** Of the run that crashed. */
  mode: Mode
  logs: RunLogs
  emit: Emit
}

/**
 * Puts `.ralph-wiggum/` right after a crash. An edit may be the user's or the agent's, so a valid one is kept and
 * named; the statuses of tasks are ours alone.
 */
export function recoverFiles(recovery: Recovery): void {
  const {project, logs, emit} = recovery
  const copies = copiesFolder(project)
  for (const folder of [project.home, copies]) {
    const names = filesBelow(folder, (name) => name === fileNames.logs)
    for (const name of names.filter(isHalfWritten)) rmSync(join(folder, name))
  }

  const deleted: string[] = []
  for (const name of filesBelow(copies)) {
    const [file, copy] = [join(project.home, name), join(copies, name)]
    if (!stampOf(file)) {
      copyWhole(copy, file)
      deleted.push(name)
    } else if (!readFileSync(file).equals(readFileSync(copy))) {
      try {
        keepEdit(recovery, name)
      } catch (error) {
        if (!(error instanceof Problem)) throw error
        const kept = logs.keepFile(`undone/${name}`, file)
        copyWhole(copy, file)
        emit(warning(`Restored ${name}. ${error.message}\nThe edited copy is ${shown(kept)}`))
      }
    }
  }
  if (deleted.length > 0) emit(warning(`Put back what was deleted from ${homeName}/: ${someOf(deleted)}`))
}

/** Throws a Problem if the edit cannot stay. */
function keepEdit(recovery: Recovery, name: string): void {
  const {project, logs, emit} = recovery
  const [file, copy] = [join(project.home, name), join(copiesFolder(project), name)]
  const isSetting = name === fileNames.config || name === fileNames.localConfig
  const [text = '', ours = ''] = [isSetting ? readUserFile(file) : readText(file), readText(copy)]
  if (differsOnlyInLayout(name, ours, text)) return
  if (isSetting) parseLayer({name, text})
  // We write the copy first, so a crash can leave the file itself a step behind.
  if (name === fileNames.progress && lacksEntries(text, ours)) {
    logs.keepFile(`undone/${name}`, file)
    copyWhole(copy, file)
    return
  }
  const missing = name === fileNames.plan ? imposeStatuses(recovery) : []
  if (readText(file) === ours) return
  const before = shown(logs.keepFile(`before-edit/${name}`, copy))
  const lost = missing.length > 0 ? ` It no longer has ${someOf(missing)}.` : ''
  emit(
    warning(`Kept ${name}, which has changed since the crashed run last saw it.${lost} The earlier one is ${before}`),
  )
}

/** Returns the ids of our tasks that the edited plan lacks. */
function imposeStatuses({project, mode}: Recovery): string[] {
  if (mode === 'plan') throw new Problem('The planner had not finished it.', '')
  const edited = new PlanStore(project)
  if (edited.plan.specs.length === 0) throw new Problem('It had been emptied.', '')
  const ours = tasksOf(new PlanStore({...project, home: copiesFolder(project)}).plan)
  return ours.flatMap(({id, status, blockedReason, retryCount, completedAt, tamperFlags, proof, question, answers}) => {
    const task = findTask(edited.plan, id)?.task
    if (task && (task.status !== status || task.retryCount !== retryCount)) {
      edited.updateTask(id, {status, blockedReason, retryCount, completedAt, tamperFlags, question, answers})
    }
    if (task && task.proof !== proof && (isProof(proof) || isProof(task.proof))) edited.updateTask(id, {proof})
    return task ? [] : id
  })
}
