import {join} from 'node:path'
import {formatDuration} from '../model/duration'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {someOf} from '../model/text'
import {foldersOf} from './file-names'
import {obstacleTo, statsOf} from './odd-files'
import {type GitLimits, type GitResult, spawnGit} from './spawn-git'

interface Options {
  input?: string
  env?: NodeJS.ProcessEnv
  /** A shorter limit, which the caller expects to be met: that is then a result, and no error. */
  timeout?: number
  /** False for the commands that refuse to take paths literally. */
  literal?: boolean
}

export class GitFailure extends Problem {
  constructor(
    message: string,
    readonly cutShort?: GitResult['cutShort'],
  ) {
    const exitCode = cutShort === 'stopped' ? exitCodes.stopped : exitCodes.fault
    super(message, 'Mend that, then run the command again.', exitCode)
  }
}

interface Limited {
  config: {limits: {gateTimeout: number}}
  processLimits: Omit<GitLimits, 'timeoutMs'>
}

export function limitsOf({config, processLimits: {stop, hurry}}: Limited): GitLimits {
  return {timeoutMs: config.limits.gateTimeout, stop, hurry}
}

const asArguments = (...settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting])
const pathsOnStdin = ['--pathspec-from-file=-', '--pathspec-file-nul']

/** Settings for every call, commits included: data reaches the disk, and no clean-up is left running behind us. */
export const gitSettings = asArguments('core.fsync=added,reference', 'gc.auto=0', 'maintenance.auto=false')
const plumbingSettings = asArguments('core.hooksPath=/dev/null', 'rerere.enabled=false', 'log.showSignature=false')

/** Git without hooks, for looking and for moving work around. Commits on a branch go through `supervise`. */
export class Git {
  /** Set once a call has had to be ended, until `despiteFilters` has cleared up after it. */
  private stalled = false
  private filtersOff: string[] = []
  private hooks?: Promise<string>
  private filterNames?: Promise<string[]>

  constructor(
    readonly root: string,
    readonly env: NodeJS.ProcessEnv,
    private readonly limits: GitLimits = {timeoutMs: 120_000},
  ) {}

  async run(args: readonly string[], options?: Options): Promise<string> {
    const {ok, stdout, stderr} = await this.attempt(args, options)
    if (ok) return stdout
    throw new GitFailure(`git ${args[0]} failed: ${stderr}`)
  }

  /** The output, or undefined where git says no. */
  async ask(args: readonly string[], options?: Options): Promise<string | undefined> {
    const {ok, stdout} = await this.attempt(args, options)
    return ok ? stdout : undefined
  }

  /** Throws if git had to be ended, which must not be taken for a no. */
  async attempt(args: readonly string[], {env, input, timeout, literal = true}: Options = {}): Promise<GitResult> {
    const settings = [...gitSettings, ...plumbingSettings, ...this.filtersOff]
    const all = [...settings, ...(literal ? ['--literal-pathspecs'] : []), ...args]
    const timeoutMs = Math.min(this.limits.timeoutMs, timeout ?? Number.POSITIVE_INFINITY)
    const call = {cwd: this.root, env: {...this.env, GIT_OPTIONAL_LOCKS: '0', ...env}, input}
    const result = await spawnGit(all, call, {...this.limits, timeoutMs})
    if (!result.cutShort) return result
    const how = result.cutShort === 'timeout' ? `timed out after ${formatDuration(timeoutMs)}` : 'was stopped'
    if (timeout) return {...result, stderr: `git ${args[0]} ${how}`}
    this.stalled = true
    const filters = args[0] === 'config' ? [] : await this.readFilters()
    const hint = filters.length > 0 ? ` It may have waited for a filter in git's config: ${someOf(filters)}.` : ''
    throw new GitFailure(`git ${args[0]} ${how}.${hint}`, result.cutShort)
  }

  /** The names of the clean filters in git's config. */
  filters(): Promise<string[]> {
    return this.filterNames ?? this.readFilters()
  }

  /** An agent may have set one up since they were last read. */
  private readFilters(): Promise<string[]> {
    this.filterNames = this.ask(['config', '--name-only', '--get-regexp', '^filter\\..*\\.(clean|process)$']).then(
      (keys) => [...new Set(keys?.match(/(?<=^filter\.).*(?=\.\w+$)/gm))],
    )
    return this.filterNames
  }

  /**
   * Does `work`, and if git fails or has stalled, does it without the clean filters. The files that need one then
   * cannot be staged, since git would store as plain text what a filter was to encrypt.
   */
  async despiteFilters<Value>(work: () => Promise<Value>): Promise<Value> {
    try {
      if (!this.stalled) return await work()
    } catch (error) {
      if (!(error instanceof GitFailure) || (await this.readFilters()).length === 0) throw error
    }
    this.filtersOff = (await this.filters()).flatMap((name) =>
      ['clean=', 'process=', 'required=false'].flatMap((setting) => ['-c', `filter.${name}.${setting}`]),
    )
    try {
      return await work()
    } finally {
      this.filtersOff = []
      this.stalled = false
    }
  }

  /** The ones of these paths whose filter is off for now. */
  async lackingFilter(paths: readonly string[]): Promise<string[]> {
    if (this.filtersOff.length === 0 || paths.length === 0) return []
    const filters = await this.filters()
    const fields = (await this.run(['check-attr', '-z', '--stdin', 'filter'], {input: paths.join('\0')})).split('\0')
    return paths.filter((_, index) => filters.includes(fields[index * 3 + 2] ?? ''))
  }

  resolve(revision: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--quiet', '--verify', revision])
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return (await this.attempt(['merge-base', '--is-ancestor', ancestor, descendant])).ok
  }

  /** Makes the index hold these paths as the tree has them. */
  async stage(paths: readonly string[], env?: NodeJS.ProcessEnv): Promise<void> {
    // Git refuses to look beyond a link, or at a file that has become a folder.
    const folders = new Set(paths.flatMap(foldersOf))
    const gone = new Set(
      paths.filter(
        (path) => obstacleTo(this.root, path) || (folders.has(path) && statsOf(join(this.root, path))?.isDirectory()),
      ),
    )
    await this.withPaths(['update-index', '--force-remove', '-z', '--stdin'], [...gone], env)
    const input = paths.filter((path) => !gone.has(path)).join('\0')
    if (!input) return
    const {ok, stderr} = await this.attempt(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      input,
      env,
    })
    if (!ok) throw new GitFailure(`git update-index failed: ${stderr}`)
    // It passes over a name such as `.GIT`, and reports success.
    const refused = stderr.match(/(?<=^Ignoring path ).*/gm)
    if (refused) throw new GitFailure(`git refuses the name of ${someOf(refused)}.`)
  }

  unstage(paths: readonly string[], env?: NodeJS.ProcessEnv): Promise<void> {
    return this.withPaths(['reset', '--quiet', ...pathsOnStdin], paths, env)
  }

  /** Makes these paths, in the index and in the tree, what they are in a commit or a git tree. */
  restore(source: string, paths: readonly string[]): Promise<void> {
    return this.withPaths(['restore', `--source=${source}`, '--staged', '--worktree', ...pathsOnStdin], paths)
  }

  /** Asked without our settings, one of which hides the hooks. */
  hooksFolder(): Promise<string> {
    this.hooks ??= spawnGit(['rev-parse', '--git-path', 'hooks'], {cwd: this.root, env: this.env}, this.limits).then(
      ({stdout}) => stdout,
    )
    return this.hooks
  }

  /** The paths that differ between two commits or trees. */
  pathsBetween(from: string, to: string): Promise<string[]> {
    return this.paths(['diff-tree', '-r', '-z', '--name-only', from, to])
  }

  /** For commands that print paths with `-z`. */
  async paths(args: readonly string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').filter(Boolean)
  }

  private async withPaths(args: readonly string[], paths: readonly string[], env?: NodeJS.ProcessEnv): Promise<void> {
    if (paths.length > 0) await this.run(args, {input: paths.join('\0'), env})
  }
}
