import type {Emit} from '../../model/events'
import type {Git} from '../../system/git'
import type {Repository} from '../../system/repository'

/** The working tree whose user-owned things are watched. */
export interface Place {
  git: Git
  repository: Repository
  /** `.ralph-wiggum/`, as git spells it. */
  home: string
  /** The folder for notes and copies. */
  kept: string
  emit: Emit
}

export interface SetAside {
  put(path: string): void
  putCopy(path: string, copy: string): void
}
