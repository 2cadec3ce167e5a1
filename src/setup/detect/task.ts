import type {Folder} from './folder'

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
