import {execa} from 'execa'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'

interface Options {
  input?: string
  env?: NodeJS.ProcessEnv
  timeout?: number
}

/** Settings for every call, commits included: data reaches the disk, and no clean-up is left running behind us. */
export const gitSettings = ['core.fsync=added,reference', 'gc.auto=0', 'maintenance.auto=false'].flatMap((setting) => [
  '-c',
  setting,
])

const plumbingSettings = ['core.hooksPath=/dev/null', 'rerere.enabled=false', 'log.showSignature=false'].flatMap(
  (setting) => ['-c', setting],
)

/** Git without hooks, for looking and for moving work around. Commits on a branch go through `supervise`. */
export class Git {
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

  async attempt(
    args: readonly string[],
    options: Options = {},
  ): Promise<{ok: boolean; stdout: string; stderr: string}> {
    const result = await execa('git', [...gitSettings, ...plumbingSettings, '--literal-pathspecs', ...args], {
      cwd: this.root,
      env: {...this.env, GIT_OPTIONAL_LOCKS: '0', ...options.env},
      extendEnv: false,
      input: options.input ?? '',
      timeout: options.timeout,
      // A Ctrl+C in the terminal must not cut a git command short.
      detached: true,
      reject: false,
    })
    return {ok: !result.failed, stdout: result.stdout, stderr: result.stderr?.trim() || (result.shortMessage ?? '')}
  }

  resolve(revision: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--quiet', '--verify', revision])
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return (await this.attempt(['merge-base', '--is-ancestor', ancestor, descendant])).ok
  }

  /** Asked without our settings, one of which hides the hooks. */
  async hooksFolder(): Promise<string> {
    return (await execa('git', ['rev-parse', '--git-path', 'hooks'], {cwd: this.root, env: this.env, extendEnv: false}))
      .stdout
  }

  /** For commands that print paths with `-z`. */
  async paths(args: readonly string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').filter(Boolean)
  }
}
