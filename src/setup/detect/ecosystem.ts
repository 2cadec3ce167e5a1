import type {Folder} from './folder'

/** In the order that gates run: a build may be needed by the rest, and tests are slowest. */
export const kinds = ['build', 'types', 'lint', 'format', 'test'] as const
export type Kind = (typeof kinds)[number]

/** A program that checks. `gate` gives its usual call, where the one in the repository would suit only CI, or '' for no gate. */
type Tool = [kind: Kind, call: RegExp, gate?: (folder: Folder, command: string) => string]

export interface Ecosystem {
  name: string
  /** Matches a file of such a project. */
  marker: RegExp
  tools: Tool[]
  /** What goes before a tool's name to run the project's own copy. */
  launcher?: (folder: Folder) => string
  /** What such a project usually runs, for when its CI does not say. Of each inner list, the first that can serve. */
  usual: (folder: Folder) => (string | string[])[]
}

/** For tables of commands that apply only sometimes. */
export function when(condition: boolean, ...commands: string[]): string[] {
  return condition ? commands : []
}

/** A named piece of shell that a repository keeps: a package script, a Make target, a tox environment. */
export interface Task {
  name: string
  /** Where it runs. */
  folder: Folder
  /** All that it runs, in order, with the tasks that run before and after it. */
  script: string
  /** How a gate calls it. Without one, only the checks within it can be gates. */
  gate?: string
  ecosystem?: string
}

/** The tasks that `command` calls, if it is a call of this runner. */
export type TaskRunner = (folder: Folder, command: string) => Task[]
