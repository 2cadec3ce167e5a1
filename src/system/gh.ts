import {Problem} from '../model/problem'
import {findProgram} from './platform/find-program'

const needsLoginExit = 4

export function requireGh(): string {
  const command = findProgram('gh')
  if (command) return command
  throw new Problem(
    "GitHub's `gh` is not on the PATH.",
    'Install it from https://cli.github.com, then run `gh auth login`.',
  )
}

export function isLoggedOut(exitCode: number | undefined, said: string): boolean {
  return exitCode === needsLoginExit || said.includes('HTTP 401')
}
