import {randomBytes} from 'node:crypto'
import {hostname} from 'node:os'
import * as z from 'zod'
import {Problem} from '../model/problem'
import {digest, type Project} from '../project/locate'
import {stateFile} from '../project/state-file'

const stored = stateFile('telegram-tickets.json', z.array(z.object({ref: z.string(), taskId: z.string()})), [])

/**
 * The alerts that can still be acted on, one per task, kept from run to run. A ref names the project and the very
 * alert, so a late reply cannot answer a newer question. It also fits a button's 64 bytes, which a task id may not.
 */
export class TaskRefs {
  readonly #prefix: string
  #open: {ref: string; taskId: string}[]

  constructor(private readonly project: Pick<Project, 'dir' | 'state'>) {
    this.#prefix = `${digest(`${hostname()}:${project.dir}`)}-`
    this.#open = stored.read(project)
  }

  issue(taskId: string): string {
    const ref = this.#prefix + randomBytes(4).toString('hex')
    this.#open = [...this.#open.filter((taskRef) => taskRef.taskId !== taskId), {ref, taskId}]
    stored.write(this.project, this.#open)
    return ref
  }

  /** Undefined where a newer alert has replaced it. */
  taskOf(ref: string): string | undefined {
    if (ref.startsWith(this.#prefix)) return this.#open.find((taskRef) => taskRef.ref === ref)?.taskId
    throw new Problem('That belongs to another project, so nothing was done.', 'Send it again while that one builds.')
  }
}

export function refLine(ref: string): string {
  return `ref ${ref}`
}

/** Only the last line is ours: an agent wrote some of those above it. */
export function refIn(message: string): string | undefined {
  return message.match(/\nref ([\da-f]{8}-[\da-f]{8})$/)?.[1]
}
