import * as z from 'zod'
import {Problem} from '../model/problem'
import {cli, someOf} from '../model/text'
import type {GitHubReader} from './github-reader'

const pullSchema = z.object({
  number: z.int().positive(),
  html_url: z.url(),
  state: z.string(),
  head: z.object({label: z.string(), ref: z.string(), sha: z.string().regex(/^[\da-f]+$/)}),
})
export type OpenPullRequest = z.infer<typeof pullSchema>

export async function pullRequestNumbered(github: GitHubReader, number: number): Promise<OpenPullRequest> {
  const pull = await github.one(`pulls/${number}`, pullSchema)
  if (pull.state === 'open') return pull
  throw new Problem(`Pull request #${number} is closed.`, 'Reopen it, or name another.')
}

/** That of the first branch that has one. The owner counts, because somebody's fork may have a branch of that name. */
export async function pullRequestOf(
  github: GitHubReader,
  heads: readonly {branch: string; owner?: string}[],
): Promise<OpenPullRequest> {
  for (const {branch, owner = github.repository.owner} of heads) {
    const head = `${owner}:${branch}`
    const pulls = await github.list('pulls', pullSchema, {query: {state: 'open', head}})
    const pull = pulls.find((each) => each.head.label.toLowerCase() === head.toLowerCase())
    if (pull) return pull
  }
  const names = someOf(heads.map(({branch}) => branch))
  throw new Problem(
    names ? `There is no open pull request from ${names}.` : 'HEAD is on no branch, so it has no pull request.',
    `Name one with \`${cli} import --pr NUMBER\`.`,
  )
}
