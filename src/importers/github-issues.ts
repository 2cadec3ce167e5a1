import * as z from 'zod'
import {GitHubReader, type Purpose} from './github-reader'

const issueSchema = z.object({
  number: z.int().positive(),
  title: z.string(),
  body: z.string().nullish(),
  html_url: z.url(),
  author_association: z.string().nullish(),
  pull_request: z.unknown().optional(),
})
export type Issue = z.infer<typeof issueSchema>

const purpose = {action: 'list the issues', entry: 'issue', nextStep: 'Check that `gh issue list` works here.'}

/** The open issues that have all of `labels`, in the repository that `gh` picks for `dir`. */
export async function openIssues(dir: string, labels: readonly string[], limits?: Purpose['limits']): Promise<Issue[]> {
  const github = await GitHubReader.connect(dir, {...purpose, limits})
  const query = {state: 'open', ...(labels.length > 0 && {labels: labels.join(',')})}
  const issues = await github.list('issues', issueSchema, {query})
  // GitHub lists pull requests as issues, and one that is opened meanwhile pushes another onto a second page.
  const byNumber = new Map(issues.filter((issue) => !issue.pull_request).map((issue) => [issue.number, issue]))
  return [...byNumber.values()].sort((one, other) => one.number - other.number)
}
