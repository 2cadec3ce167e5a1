import {randomUUID} from 'node:crypto'
import * as z from 'zod'
import type {Project} from './locate'
import {stateFile} from './state-file'

const hintSchema = z.object({id: z.string(), text: z.string(), taskId: z.string().optional(), at: z.string()})
const stored = stateFile('hints.json', z.array(hintSchema), [])
export type Hint = z.infer<typeof hintSchema>

/** The user's words for coming attempts. Only the holder of the lock changes them. */
export class Hints {
  /** With attempts that are under way. They stay on disk, in case the attempt comes to nothing. */
  private readonly lent = new Set<string>()
  private readonly heard = new Map<string, string[]>()

  constructor(private readonly project: Project) {}

  list(): Hint[] {
    return stored.read(this.project)
  }

  add(text: string, taskId?: string): void {
    stored.write(this.project, [...this.list(), {id: randomUUID(), text, taskId, at: new Date().toISOString()}])
  }

  /** Returns how many it removed. */
  remove(unwanted: (hint: Hint) => boolean): number {
    const all = this.list()
    const kept = all.filter((hint) => !unwanted(hint))
    if (kept.length < all.length) stored.write(this.project, kept)
    return all.length - kept.length
  }

  waitingFor(taskId: string): Hint[] {
    return this.list().filter((hint) => (hint.taskId ?? taskId) === taskId && !this.lent.has(hint.id))
  }

  lend(taskId: string): Hint[] {
    const hints = this.waitingFor(taskId)
    for (const {id} of hints) this.lent.add(id)
    const plain = hints.filter((hint) => !hint.taskId).map(({text}) => text)
    this.heard.set(taskId, [...new Set([...this.heardBy(taskId), ...plain])])
    return hints
  }

  /** The plain hints that this run has given to a task. An earlier try's count, since its work is still in the tree. */
  heardBy(taskId: string): string[] {
    return this.heard.get(taskId) ?? []
  }

  /** A hint for no task in particular is used up once a model has worked with it. */
  takeBack(hints: readonly Hint[], wereHeard: boolean): void {
    for (const {id} of hints) this.lent.delete(id)
    if (wereHeard && hints.length > 0) this.remove(({id, taskId}) => !taskId && hints.some((hint) => hint.id === id))
  }
}
