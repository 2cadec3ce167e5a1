import {execFileSync} from 'node:child_process'
import {resolve} from 'node:path'
import {codeOf, Problem} from '../model/problem'
import {childEnvironment} from './child-environment'
import {platform} from './platform/current'
import {canonical} from './platform/paths'

export interface Repository {
  root: string
  /** This working tree's git directory. */
  gitDir: string
  /** The git directory that all working trees share. */
  commonDir: string
}

/** For the few look-ups of commands like `status`, which should not pay for loading execa. */
export function gitOutput(cwd: string, args: readonly string[], input?: string, variables?: NodeJS.ProcessEnv): string {
  const env = {...childEnvironment(), LC_ALL: 'C', ...variables}
  return execFileSync(platform.locate('git'), args, {
    cwd,
    env,
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
    encoding: 'utf8',
    stdio: 'pipe',
    windowsHide: true,
    timeout: 120_000,
  })
}

export function findRepository(folder: string): Repository | undefined {
  try {
    const output = gitOutput(folder, ['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir'])
    const [root = '', gitDir = '', commonDir = ''] = output.split('\n').map((path) => canonical(resolve(folder, path)))
    return {root, gitDir, commonDir}
  } catch (error) {
    const stderr = error instanceof Error && 'stderr' in error ? String(error.stderr).trim() : ''
    if (codeOf(error) === 'ENOENT' || stderr.includes('not a git repository')) return undefined
    throw new Problem(`Git cannot use this folder: ${stderr}`, 'Mend that, then run the command again.')
  }
}
