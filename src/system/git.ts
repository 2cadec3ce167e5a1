import {spawn} from 'node:child_process'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {platform} from './platform/current'

interface Options {
  input?: string
  env?: NodeJS.ProcessEnv
  timeout?: number
  /** False for the commands that refuse to take paths literally. */
  literal?: boolean
}

interface Result {
  ok: boolean
  stdout: string
  stderr: string
}

const asArguments = (...settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting])
const pathsOnStdin = ['--pathspec-from-file=-', '--pathspec-file-nul']

/** Settings for every call, commits included: data reaches the disk, and no clean-up is left running behind us. */
export const gitSettings = asArguments('core.fsync=added,reference', 'gc.auto=0', 'maintenance.auto=false')
const plumbingSettings = asArguments('core.hooksPath=/dev/null', 'rerere.enabled=false', 'log.showSignature=false')

/** Git without hooks, for looking and for moving work around. Commits on a branch go through `supervise`. */
export class Git {
  private hooks?: Promise<string>

  constructor(
    readonly root: string,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  async run(args: readonly string[], options?: Options): Promise<string> {
    const {ok, stdout, stderr} = await this.attempt(args, options)
    if (ok) return stdout
    throw new Problem(`git ${args[0]} failed: ${stderr}`, 'Mend that, then run the command again.', exitCodes.fault)
  }

  /** The output, or undefined where git says no. */
  async ask(args: readonly string[], options?: Options): Promise<string | undefined> {
    const {ok, stdout} = await this.attempt(args, options)
    return ok ? stdout : undefined
  }

  attempt(args: readonly string[], {env, literal = true, ...options}: Options = {}): Promise<Result> {
    const all = [...gitSettings, ...plumbingSettings, ...(literal ? ['--literal-pathspecs'] : []), ...args]
    return spawnGit(all, this.root, {...options, env: {...this.env, GIT_OPTIONAL_LOCKS: '0', ...env}})
  }

  resolve(revision: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--quiet', '--verify', revision])
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return (await this.attempt(['merge-base', '--is-ancestor', ancestor, descendant])).ok
  }

  /** Makes the index hold these paths as the tree has them. */
  stage(paths: readonly string[], env?: NodeJS.ProcessEnv): Promise<void> {
    return this.withPaths(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], paths, env)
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
    this.hooks ??= spawnGit(['rev-parse', '--git-path', 'hooks'], this.root, {env: this.env}).then(({stdout}) => stdout)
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

// Not execa, which doubles the cost of these calls, and a task makes many.
function spawnGit(args: readonly string[], cwd: string, {input, env, timeout}: Options): Promise<Result> {
  return new Promise((resolve) => {
    // Apart, so that a Ctrl+C in the terminal does not cut a git command short.
    const child = spawn('git', args, {
      cwd,
      env,
      timeout,
      ...platform.processes.apart,
      stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    })
    const output = {stdout: '', stderr: ''}
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (chunk: string) => {
        output[stream] += chunk
      })
    }
    // Git may exit without having read it all, and then says why itself.
    child.stdin?.on('error', () => {}).end(input)
    child.on('error', (error) => resolve({ok: false, stdout: '', stderr: error.message}))
    child.on('close', (code, signal) => {
      resolve({
        ok: code === 0,
        stdout: output.stdout.replace(/\n$/, ''),
        stderr: output.stderr.trim() || (signal ?? `exit code ${code}`),
      })
    })
  })
}
