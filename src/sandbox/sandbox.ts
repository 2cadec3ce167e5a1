import type {Config} from '../model/config'
import type {StateFolder} from '../model/state-folder'
import type {Launch, ProcessLimits} from '../system/supervise'

/** What one launch may touch. A deeper path overrules the one that it lies in. */
export interface Access {
  /** The root of the working tree, or of a throwaway copy. */
  tree: string
  writable: readonly string[]
  readOnly: readonly string[]
  /** Outside the tree, and needed. */
  readable: readonly string[]
  /** The files and folders that may hold our secrets. */
  secrets: readonly string[]
  /** Whose launch it is, if an agent's. */
  agent?: {id: string; state: readonly StateFolder[]}
}

/** A wrapper around launches. One is made for each run. */
export interface Sandbox {
  /** The next step when it does not start. */
  readonly advice: string
  /** Where worktrees and copies must be made, if it cannot see them anywhere else. */
  readonly annex?: string
  /** It sees nothing but the tree for certain. */
  readonly seesOnlyTree?: boolean
  /** The host's paths to programs may mean nothing inside. */
  readonly hasOwnPrograms?: boolean
  /** Such as "the sandbox bwrap". */
  name(agent?: string): string
  /** How the user runs an agent's login `command`, if the host's login does not count inside. */
  login?(agent: string, command: string): string
  wrap(launch: Launch, access: Access): Launch | Promise<Launch>
  close?(): Promise<void>
}

/** What holds for a whole run. */
export interface Site {
  settings: Config['sandbox']
  /** The project's folder, and the root of its working tree. */
  dir: string
  root: string
  readOnly: readonly string[]
  /** A folder outside the tree that is this project's alone. It need not exist. */
  annex: string
  /** Tells this project from all others. */
  hash: string
  /** The agent whose sandbox also runs the gates. */
  mainAgent(): string
  env: NodeJS.ProcessEnv
  processLimits: ProcessLimits
}
