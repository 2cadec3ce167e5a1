import {relative} from 'node:path'
import {fileNames} from '../../project/locate'
import {Git, gitSettings} from '../../system/git'
import {type Change, type TreeStatus, treeStatus} from '../../system/git-status'
import type {Repository} from '../../system/repository'
import {type CommandResult, runChecked} from '../checked-command'
import type {RunContext} from '../run-context'

/** A git working tree, with each changed path sorted into a task's work, our files, or neither. */
export class Checkout {
  readonly git: Git
  /** `.ralph-wiggum/`, as git spells it. */
  readonly home: string
  /** Untracked files that the gates made before any task. They enter no commit. */
  readonly leftovers = new Set<string>()

  constructor(
    readonly run: RunContext,
    readonly repository: Repository,
  ) {
    this.git = new Git(repository.root, run.env)
    this.home = `${relative(repository.root, run.project.home).replaceAll('\\', '/')}/`
  }

  status(): Promise<TreeStatus> {
    return treeStatus(this.git)
  }

  work(changes: readonly Change[]): Change[] {
    return changes.filter(({path, isNew}) => !path.startsWith(this.home) && !(isNew && this.leftovers.has(path)))
  }

  /** Our files that belong in git. */
  bookkeeping(changes: readonly Change[]): Change[] {
    const isPrivate = (path: string): boolean =>
      path === this.home + fileNames.localConfig || path.startsWith(`${this.home}${fileNames.logs}/`)
    return changes.filter(({path}) => path.startsWith(this.home) && !isPrivate(path))
  }

  /** Makes the index hold the `wanted` ones of all `changes`, and no others. */
  async stage(changes: readonly Change[], wanted: readonly Change[], env?: NodeJS.ProcessEnv): Promise<void> {
    const included = new Set(wanted)
    const withPaths = async (args: string[], entries: Change[]): Promise<void> => {
      const input = entries.map(({path}) => `${path.replace(/\/$/, '')}\0`).join('')
      if (input) await this.git.run(args, {input, env})
    }
    await withPaths(
      ['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'],
      changes.filter((change) => change.staged && !included.has(change)),
    )
    await withPaths(
      ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
      wanted.filter((change) => change.unstaged),
    )
  }

  /** An ordinary commit of the index: hooks run, and it is signed if the user signs. */
  commit(message: string, {evenIfStopped = false} = {}): Promise<CommandResult> {
    const args = [...gitSettings, 'commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-']
    const {oversight} = this.run
    const run = evenIfStopped ? {...this.run, oversight: {...oversight, stop: oversight.hurry}} : this.run
    return runChecked(run, {command: 'git', args, cwd: this.repository.root, env: this.run.env, stdin: message})
  }

  head(): Promise<string> {
    return this.git.run(['rev-parse', 'HEAD'])
  }
}
