import * as z from 'zod'
import {Problem} from '../model/problem'
import {shellWord} from '../model/text'
import type {Git} from '../system/git'
import {type GitHub, GitHubError} from './github'
import {type PullRequestText, withList} from './pull-request-text'
import type {Destination} from './remote'

const pullSchema = z.object({
  number: z.int(),
  html_url: z.url(),
  body: z.string().nullish(),
  head: z.object({label: z.string()}),
})

/** The open pull request of one branch, which need not exist yet. */
export class PullRequest {
  private constructor(
    private readonly github: GitHub,
    private readonly branch: string,
    /** `owner:branch`, because somebody's fork may have a branch of the same name. */
    private readonly head: string,
    readonly base: string,
  ) {}

  static async of(github: GitHub, git: Git, {branch, owner}: Destination): Promise<PullRequest> {
    const {repository} = github
    if (branch === repository.defaultBranch) {
      throw new Problem(
        `A pull request cannot come from ${branch}, the default branch.`,
        'Add --branch NAME or --worktree.',
      )
    }
    const base = (await git.ask(['config', '--get', baseKey(branch)])) || repository.defaultBranch
    const head = `${owner ?? repository.owner}:${branch}`
    if (!base) throw new Problem('The repository on GitHub has no branch yet.', 'Push your main branch first.')
    if (head === `${repository.owner}:${base}`)
      throw new Problem(`The branch ${branch} is its own base.`, `${chooseBase(branch)}.`)
    return new PullRequest(github, branch, head, base)
  }

  /** Opens or updates it. There is no address while the branch has no commit of its own. */
  async propose(text: PullRequestText, mayOpen = true): Promise<string | undefined> {
    const {github, head} = this
    const pulls = await github.request(
      'GET',
      `pulls?${new URLSearchParams({state: 'open', head})}`,
      z.array(pullSchema),
    )
    const open = pulls.find((pull) => pull.head.label.toLowerCase() === head.toLowerCase())
    if (!open) return mayOpen ? this.open(text) : undefined
    const body = withList(open.body ?? '', text.body)
    if (body !== open.body) await github.request('PATCH', `pulls/${open.number}`, pullSchema, {body})
    return open.html_url
  }

  private async open(text: PullRequestText): Promise<string | undefined> {
    const {github, branch, head, base} = this
    try {
      return (await github.request('POST', 'pulls', pullSchema, {...text, head, base, draft: true})).html_url
    } catch (error) {
      const faults = error instanceof GitHubError ? error.faults : []
      const name = `${github.repository.owner}/${github.repository.name}`
      // GitHub also says "No commits between" of a branch that it does not have, so these come first.
      if (faults.some(({field}) => field?.startsWith('base')))
        throw new Error(`${name} has no branch ${base}. ${chooseBase(branch)}`)
      if (faults.some(({field}) => field?.startsWith('head')))
        throw new Error(`GitHub finds no branch ${head}. Check that the remote is ${name} or a fork of it`)
      if (faults.some(({message}) => message?.startsWith('No commits between'))) return undefined
      throw error
    }
  }
}

/** The setting that a new `gh pr create` reads. */
function baseKey(branch: string): string {
  return `branch.${branch}.gh-merge-base`
}

function chooseBase(branch: string): string {
  return `Choose another base with \`git config ${shellWord(baseKey(branch))} BRANCH\``
}
