import {join} from 'node:path'
import * as z from 'zod'
import {Problem} from '../../model/problem'
import {exitCodes} from '../../model/run-end'
import {fileNames} from '../../project/locate'
import type {Checkpoint} from '../../project/trail'
import {readRecord, readText, stampOf, writeWhole} from '../../system/files'
import {Git, gitSettings} from '../../system/git'
import {type Change, type TreeStatus, treeStatus} from '../../system/git-status'
import {pathFrom} from '../../system/platform/paths'
import type {Repository} from '../../system/repository'
import {type CommandResult, runChecked} from '../checked-command'
import type {RunContext, Surroundings} from '../run-context'
import {commitAroundHooks, withoutHooks} from '../sandbox/hooks'

/** A commit that fails for one of these is no fault of the task. */
const machineFault =
  /^(fatal|error): .*(No space left on device|Disk quota exceeded|Read-only file system|insufficient permission).*/m

/** A git working tree, with each changed path sorted into a task's work, our files, or neither. */
export class Checkout<Run extends Surroundings & Partial<RunContext> = RunContext> {
  readonly git: Git
  /** `.ralph-wiggum/`, as git spells it. */
  readonly home: string
  /** Untracked files from before any task that enter no commit: what the gates left, and the user's hazards. */
  readonly leftovers: Set<string>

  /** Writes down how far the work in this tree has got. A worker has a place of its own for that. */
  mark = (checkpoint: Checkpoint): void => this.run.trail?.mark(checkpoint)

  constructor(
    readonly run: Run,
    readonly repository: Repository,
  ) {
    this.leftovers = new Set(readRecord(this.leftoversFile, z.array(z.string())))
    this.git = new Git(repository.root, run.env)
    this.home = `${pathFrom(repository.root, run.project.home)}/`
  }

  status(): Promise<TreeStatus> {
    return treeStatus(this.git)
  }

  work(changes: readonly Change[]): Change[] {
    return changes.filter(({path, isNew}) => !path.startsWith(this.home) && !(isNew && this.leftovers.has(path)))
  }

  /** Our files that belong in git. A loop's commits hold none. */
  bookkeeping(changes: readonly Change[]): Change[] {
    if (this.run.mode === 'loop') return []
    return changes.filter(({path}) => path.startsWith(this.home) && !this.isPrivate(path))
  }

  isPrivate(path: string): boolean {
    return path === this.home + fileNames.localConfig || path.startsWith(`${this.home}${fileNames.logs}/`)
  }

  /** Remembered, so that the next run does not take them for the user's changes. */
  disown(paths: readonly string[]): void {
    for (const path of paths) this.leftovers.add(path)
    if (paths.length > 0) writeWhole(this.leftoversFile, JSON.stringify([...this.leftovers]))
  }

  /** Differs after any edit to these files. */
  fingerprint(changes: readonly Change[]): string {
    return this.work(changes)
      .map(({path}) => path + stampOf(join(this.git.root, path)))
      .join('\n')
  }

  /** Differs once HEAD, the branch or the stash has moved. While it does not, git need not be asked about them. */
  refsStamp(branch: string): string {
    const {gitDir, commonDir} = this.repository
    const shared = [`refs/heads/${branch}`, `logs/refs/heads/${branch}`, 'logs/refs/stash', 'reftable/tables.list']
    return [join(gitDir, 'HEAD'), join(gitDir, 'logs/HEAD'), ...shared.map((path) => join(commonDir, path))]
      .map(stampOf)
      .join()
  }

  private get leftoversFile(): string {
    const {origin, state} = this.run.project
    return join(origin ? this.repository.gitDir : state, 'leftovers.json')
  }

  /** Makes the index hold the `wanted` ones of all `changes`, and no others. */
  async stage(changes: readonly Change[], wanted: readonly Change[], env?: NodeJS.ProcessEnv): Promise<void> {
    const included = new Set(wanted)
    const pathsOf = (some: Change[]): string[] => some.map(({path}) => path.replace(/\/$/, ''))
    await this.git.unstage(pathsOf(changes.filter((change) => change.staged && !included.has(change))), env)
    await this.git.stage(pathsOf(wanted.filter((change) => change.unstaged)), env)
  }

  /** An ordinary commit of the index: hooks run, and it is signed if the user signs. */
  async commit(message: string, {evenIfStopped = false} = {}): Promise<CommandResult> {
    const {oversight, sandbox, env} = this.run
    const settings = [...gitSettings, ...(sandbox ? withoutHooks : [])]
    const args = [...settings, 'commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-']
    const run = evenIfStopped ? {...this.run, oversight: {...oversight, stop: oversight.hurry}} : this.run
    const commit = (stdin: string): Promise<CommandResult> =>
      runChecked({...run, sandbox: undefined}, {command: 'git', args, cwd: this.repository.root, env, stdin})
    const result = await (sandbox
      ? commitAroundHooks(run, this.git, this.repository, message, commit)
      : commit(message))
    const fault = result.kind === 'failed' && result.output.match(machineFault)?.[0]
    if (fault)
      throw new Problem(`git commit failed: ${fault}`, 'Mend that, then run the command again.', exitCodes.fault)
    return result
  }

  /** Unless it has been packed, a branch is a file of its own, which spares a process. */
  async tipOf(branch: string): Promise<string> {
    const loose = readText(join(this.repository.commonDir, 'refs/heads', branch))?.match(/^[0-9a-f]{40,}/)?.[0]
    return loose ?? this.git.run(['rev-parse', `refs/heads/${branch}`])
  }

  head(): Promise<string> {
    return this.git.run(['rev-parse', 'HEAD'])
  }
}
