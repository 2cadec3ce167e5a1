import {urgentWarning} from '../model/events'
import {didYouMean} from '../model/nearest'
import {Problem} from '../model/problem'
import type {SyncSource} from '../model/sync-task'
import {callTool} from '../publish/remote'
import type {ExecContext} from '../sandbox/exec-context'
import {type Git, gitSettings} from '../system/git'
import {withoutHooks} from '../workspace/commit/git-hooks'

interface Location {
  ref: string
  /** Set for a remote's branch, with its name there. */
  from?: {remote: string; name: string}
}

const noSuchRefExit = 2

/** Refuses a name that is neither a branch here nor could be one of a remote. It asks no remote. */
export async function locateBranch(git: Git, branch: string): Promise<Location> {
  const isValid = (await git.ask(['check-ref-format', `refs/heads/${branch}`])) !== undefined
  if (isValid && (await git.resolve(`refs/heads/${branch}`))) return {ref: `refs/heads/${branch}`}
  const remotes = (await git.run(['remote'])).split('\n').toSorted((one, other) => other.length - one.length)
  const remote = remotes.find((name) => name && branch.startsWith(`${name}/`))
  if (isValid && remote) return {ref: `refs/remotes/${branch}`, from: {remote, name: branch.slice(remote.length + 1)}}
  throw await unknownBranch(git, branch)
}

/** Where the branch stands now. If its remote does not answer, that is where it stood at the last fetch, if anywhere. */
export async function fetchSource(run: ExecContext, git: Git, branch: string): Promise<SyncSource | undefined> {
  const {ref, from} = await locateBranch(git, branch)
  let failure: string | undefined
  if (from) {
    const theirs = from.name === 'HEAD' ? 'HEAD' : `refs/heads/${from.name}`
    let reply = await callTool(run, 'git', ['ls-remote', '--exit-code', '--', from.remote, theirs])
    if (reply.exitCode === noSuchRefExit) throw await unknownBranch(git, branch)
    const fetch = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--', from.remote, `+${theirs}:${ref}`]
    if (reply.ok) reply = await callTool(run, 'git', [...gitSettings, ...withoutHooks, ...fetch])
    if (!reply.ok) failure = reply.reason.replace(/\.$/, '')
  }
  const commit = await git.resolve(`${ref}^{commit}`)
  const instead = commit ? 'with what was last fetched' : 'without it'
  if (failure && !run.processLimits.stop?.aborted)
    run.emit(urgentWarning(`Could not fetch ${branch}: ${failure}. The run goes on ${instead}.`))
  return commit ? {branch, commit} : undefined
}

async function unknownBranch(git: Git, branch: string): Promise<Problem> {
  const known = await git.run(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads', 'refs/remotes'])
  const others = known.split('\n').filter((name) => name !== branch)
  return new Problem(
    `There is no branch "${branch}" to sync with. ${didYouMean(branch, others)}`.trim(),
    "Name one that `git branch --all` lists. A remote's is written as origin/main.",
  )
}
