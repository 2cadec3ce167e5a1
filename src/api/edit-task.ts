import {randomBytes} from 'node:crypto'
import {rmSync} from 'node:fs'
import {join, resolve} from 'node:path'
import type {Task} from '../model/plan'
import {asProblem, Problem} from '../model/problem'
import type {Receipt} from '../model/requests'
import {fieldsOf, requireEditable, type TaskFields} from '../model/task-edit'
import {changesInForm, writeForm} from '../model/task-form'
import {cli, shellWord} from '../model/text'
import {landedPlan} from '../project/landed-plan'
import {type Project, requireProject, shown} from '../project/locate'
import {requireTask} from '../project/plan-editor'
import {readIfUsable, readUserFile} from '../project/user-file'
import {writeWhole} from '../system/files'
import {steer, type Warn} from './steer'

/** If the edit is refused, it is kept as a form. */
export async function editFields(taskId: string, fields: Partial<TaskFields>, warn: Warn): Promise<Receipt> {
  const project = requireProject()
  const task = editableTask(project, taskId)
  try {
    return await steer({type: 'edit', taskId, fields}, warn)
  } catch (error) {
    const file = newFormFile(project)
    writeWhole(file, writeForm(taskId, {...fieldsOf(task), ...fields}))
    throw keptIn(file, taskId, error)
  }
}

interface FormSource {
  /** A form to start from, in place of the task as it is. */
  from?: string
  /** Lets the user change the file. */
  open?: (file: string) => void
}

/** No lock is held while the form is open, and only the fields that the user changed are sent. */
export async function editInForm(taskId: string, {from, open}: FormSource, warn: Warn): Promise<Receipt> {
  const project = requireProject()
  const before = fieldsOf(editableTask(project, taskId))
  const fresh = writeForm(taskId, before)
  const file = from ? resolve(from) : newFormFile(project)
  if (!from) writeWhole(file, fresh)
  else if (readUserFile(file) === undefined)
    throw new Problem(`There is no file ${from}.`, `\`${cli} task edit ${shellWord(taskId)}\` starts a new form.`)
  const discard = (): void => {
    if (file.startsWith(formsFolder(project))) rmSync(file, {force: true})
  }
  try {
    open?.(file)
    const text = readUserFile(file)
    const fields = text?.trim() ? changesInForm(text, before) : {}
    const receipt = await steer({type: 'edit', taskId, fields}, warn)
    discard()
    return receipt
  } catch (error) {
    if (readIfUsable(file) !== fresh) throw keptIn(file, taskId, error)
    discard()
    throw error
  }
}

function editableTask(project: Project, taskId: string): Task {
  const {task} = requireTask(landedPlan(project), taskId)
  requireEditable(task)
  return task
}

/** Outside the working tree, where a run would take a form for its task's work. */
function formsFolder(project: Project): string {
  return join(project.state, 'edits')
}

function newFormFile(project: Project): string {
  return join(formsFolder(project), `task-${randomBytes(3).toString('hex')}.md`)
}

function keptIn(file: string, taskId: string, error: unknown): unknown {
  const problem = asProblem(error)
  if (!problem) return error
  const goOn = `${cli} task edit ${shellWord(taskId)} --from ${shellWord(shown(file))}`
  const nextStep = `${problem.nextStep} Your text is kept in ${shown(file)}. To go on from it: \`${goOn}\``
  return new Problem(problem.message, nextStep, problem.exitCode)
}
