import * as z from 'zod'
import {Problem} from '../model/problem'
import {findProgram} from './platform/find-program'

const needsLoginExit = 4

/** With either of these set, `gh` colours the JSON that it prints into a pipe. */
export const plainOutput = {GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined}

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

/** Asks which repository `gh` picks for its working folder. The answer is a `GitHubRepository`. */
export const viewRepositoryArgs: readonly string[] = ['repo', 'view', '--json', 'url,owner,name,defaultBranchRef']

export const repositorySchema = z
  .object({
    url: z.url(),
    owner: z.object({login: z.string()}),
    name: z.string(),
    defaultBranchRef: z.object({name: z.string()}).nullish(),
  })
  .transform(({url, owner, name, defaultBranchRef}) => ({
    host: new URL(url).hostname,
    owner: owner.login,
    name,
    defaultBranch: defaultBranchRef?.name,
  }))
export type GitHubRepository = z.infer<typeof repositorySchema>

/** Without the host, `gh api` asks github.com, also in a clone from GitHub Enterprise. */
export function apiArgs(
  {host, owner, name}: GitHubRepository,
  method: 'GET' | 'POST' | 'PATCH',
  path: string,
): string[] {
  return ['api', `repos/${owner}/${name}/${path}`, '--hostname', host, '--method', method]
}

/** The query and its variables go to stdin. */
export function graphqlArgs({host}: GitHubRepository): string[] {
  return ['api', 'graphql', '--hostname', host, '--input', '-']
}
