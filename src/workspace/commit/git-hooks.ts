import {cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join, resolve} from 'node:path'
import {Problem} from '../../model/problem'
import {superviseConfined} from '../../sandbox/confined'
import type {ExecContext} from '../../sandbox/exec-context'
import {type CommandResult, withinGateTimeout} from '../../sandbox/run-command'
import type {SandboxExchange} from '../../sandbox/sandbox-exchange'
import type {Git} from '../../system/git'
import {statsOf} from '../../system/odd-files'
import {platform} from '../../system/platform/current'
import type {Command} from '../../system/platform/platform'
import {gitOutput, type Repository} from '../../system/repository'
import type {Launch} from '../../system/supervise'

/** For a git command whose hooks we have run ourselves. */
export const withoutHooks = ['-c', 'core.hooksPath=/dev/null']

const passed = {kind: 'passed'} as const

type Call = (exchange?: SandboxExchange) => {args?: string[]} & Partial<Pick<Launch, 'env' | 'stdin'>>

export async function findHook(git: Git, name: string): Promise<Command | undefined> {
  return platform.gitHook(resolve(git.root, await git.hooksFolder(), name))
}

/** Runs one of git's hooks as git would, in the run's sandbox if it has one. */
export async function runHook(
  run: ExecContext,
  git: Git,
  name: string,
  call: Call,
  stop?: AbortSignal,
): Promise<CommandResult> {
  const hook = await findHook(git, name)
  if (!hook) return passed
  const launchWith = (exchange?: SandboxExchange): Launch => {
    const {args = [], env, stdin} = call(exchange)
    return {...hook, args: [...hook.args, ...args], cwd: git.root, env: {...run.env, GIT_EDITOR: ':', ...env}, stdin}
  }
  return withinGateTimeout(run, (watch) => superviseConfined(run, launchWith, watch, {cwd: git.root}), {stop})
}

/** Runs these hooks on a message, which they may rewrite. */
export async function runMessageHooks(
  run: ExecContext,
  git: Git,
  names: readonly string[],
  message: string,
  stop?: AbortSignal,
): Promise<{result: CommandResult; message: string}> {
  const folder = mkdtempSync(join(tmpdir(), 'ralph-'))
  try {
    const file = join(folder, 'COMMIT_EDITMSG')
    writeFileSync(file, message)
    for (const name of names) {
      const source = name === 'prepare-commit-msg' ? ['message'] : []
      const result = await runHook(
        run,
        git,
        name,
        (exchange) => ({args: [exchange?.collect(file) ?? file, ...source]}),
        stop,
      )
      if (result.kind !== 'passed') return {result, message}
    }
    return {result: passed, message: readFileSync(file, 'utf8')}
  } finally {
    rmSync(folder, {recursive: true, force: true})
  }
}

/** Hooks that are set in the config would escape `withoutHooks`. */
export async function refuseConfiguredHooks({sandbox}: ExecContext, git: Git): Promise<void> {
  const keys = sandbox && (await git.ask(['config', '--name-only', '--get-regexp', '^hook\\..*\\.event$']))
  if (!keys) return
  throw new Problem(
    `Git's config sets a hook (${keys.split('\n')[0]}), which git would run outside the sandbox.`,
    'Make it a file in the hooks folder.',
  )
}

/** This hook may stage and stash, so in a sandbox it gets a throwaway git directory. The paths that it staged are then staged here. */
export async function runPreCommit(
  run: ExecContext,
  git: Git,
  repository: Repository,
  stop?: AbortSignal,
): Promise<CommandResult> {
  const folder = mkdtempSync(join(tmpdir(), 'ralph-'))
  const index = join(folder, 'index')
  try {
    const result = await runHook(
      run,
      git,
      'pre-commit',
      (exchange) => {
        if (!exchange) return {env: {GIT_INDEX_FILE: join(repository.gitDir, 'index')}}
        const GIT_DIR = mirror(repository, join(exchange.folder, 'git'))
        if (existsSync(join(repository.gitDir, 'index'))) cpSync(join(repository.gitDir, 'index'), index)
        return {env: {GIT_DIR, GIT_WORK_TREE: git.root, GIT_INDEX_FILE: exchange.collect(index)}}
      },
      stop,
    )
    if (existsSync(index)) await restage(git, index)
    return result
  } finally {
    rmSync(folder, {recursive: true, force: true})
  }
}

function mirror({root, gitDir, commonDir}: Repository, to: string): string {
  mkdirSync(join(to, 'objects/info'), {recursive: true})
  writeFileSync(join(to, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`)
  const shared = ['config', 'refs', 'packed-refs', 'reftable', 'info', 'shallow'].map((name) => [commonDir, name])
  for (const [from = '', name = ''] of [...shared, [gitDir, 'HEAD'], [gitDir, 'config.worktree']])
    if (existsSync(join(from, name))) cpSync(join(from, name), join(to, name), {recursive: true, dereference: true})
  // A linked worktree keeps its HEAD in a reftable of its own.
  if (gitDir !== commonDir && existsSync(join(gitDir, 'reftable'))) {
    const branch = gitOutput(root, ['symbolic-ref', 'HEAD']).trim()
    gitOutput(root, [...withoutHooks, `--git-dir=${to}`, 'symbolic-ref', 'HEAD', branch])
  }
  return to
}

async function restage(git: Git, index: string): Promise<void> {
  const entries = async (env?: NodeJS.ProcessEnv): Promise<Set<string>> =>
    new Set((await git.run(['ls-files', '--stage', '-z'], {env})).split('\0').filter(Boolean))
  const [ours, theirs] = await Promise.all([entries(), entries({GIT_INDEX_FILE: index})])
  const paths = [...ours, ...theirs]
    .filter((entry) => ours.has(entry) !== theirs.has(entry))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    // A folder would be staged as a submodule, whose config git then obeys.
    .filter((path) => !statsOf(join(git.root, path))?.isDirectory())
  await git.stage(paths)
}
