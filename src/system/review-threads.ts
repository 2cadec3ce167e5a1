import * as z from 'zod'
import type {ReviewComment, ReviewThread} from '../model/review-thread'
import type {GitHubRepository} from './gh'

/** Sends a query to GitHub's GraphQL API, and returns the whole answer. */
export type AskGraphql = <Answer>(
  body: {query: string; variables: object},
  schema: z.ZodType<Answer>,
) => Promise<Answer>

const pageInfo = 'pageInfo { hasNextPage endCursor }'
const commentFields = `${pageInfo}
  nodes { fullDatabaseId url body state author { login } authorAssociation viewerDidAuthor }`
// Only GraphQL says whether a thread is resolved. Every reply repeats the hunk, which may be a whole file.
const threadsQuery = `query ReviewThreads($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 25, after: $after) {
    ${pageInfo}
    nodes { id isResolved isOutdated path line startLine originalLine originalStartLine
      opening: comments(first: 1) { nodes { diffHunk } } comments(first: 10) { ${commentFields} } }
  } } }
}`
const commentsQuery = `query ThreadComments($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 50, after: $after) { ${commentFields} } } }
}`

interface Page<Node> {
  pageInfo: {hasNextPage: boolean; endCursor: string | null}
  nodes: Node[]
}

function pageOf<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  return z.object({
    pageInfo: z.object({hasNextPage: z.boolean(), endCursor: z.string().nullable()}),
    nodes: z.array(node),
  })
}

const comments = pageOf(
  z.object({
    fullDatabaseId: z.string().regex(/^\d+$/),
    url: z.url(),
    body: z.string(),
    state: z.string(),
    author: z.object({login: z.string()}).nullable(),
    authorAssociation: z.string(),
    viewerDidAuthor: z.boolean(),
  }),
)
const line = z.int().nullable()
const reviewThreads = pageOf(
  z.object({
    id: z.string(),
    isResolved: z.boolean(),
    isOutdated: z.boolean(),
    path: z.string(),
    line,
    startLine: line,
    originalLine: line,
    originalStartLine: line,
    opening: z.object({nodes: z.array(z.object({diffHunk: z.string()}))}),
    comments,
  }),
)
const threadsAnswer = z.object({data: z.object({repository: z.object({pullRequest: z.object({reviewThreads})})})})
const commentsAnswer = z.object({data: z.object({node: z.object({comments})})})

/** Every thread of a pull request with all its comments, but for those of a review that is not yet submitted. */
export async function readReviewThreads(
  ask: AskGraphql,
  {owner, name}: GitHubRepository,
  number: number,
): Promise<ReviewThread[]> {
  const threadsAfter = async (after: string | null): Promise<z.infer<typeof reviewThreads>> => {
    const {data} = await ask({query: threadsQuery, variables: {owner, name, number, after}}, threadsAnswer)
    return data.repository.pullRequest.reviewThreads
  }
  const threads: ReviewThread[] = []
  for (const thread of await allNodes(await threadsAfter(null), threadsAfter)) {
    const written: (ReviewComment & {state: string})[] = await allNodes(thread.comments, async (after) => {
      const {data} = await ask({query: commentsQuery, variables: {id: thread.id, after}}, commentsAnswer)
      return data.node.comments
    })
    const [first, ...rest] = written.filter(({state}) => state !== 'PENDING')
    if (first) threads.push({...thread, diffHunk: thread.opening.nodes[0]?.diffHunk ?? '', comments: [first, ...rest]})
  }
  return threads
}

async function allNodes<Node>(first: Page<Node>, next: (after: string) => Promise<Page<Node>>): Promise<Node[]> {
  const nodes = [...first.nodes]
  for (let page = first; page.pageInfo.hasNextPage && page.pageInfo.endCursor; nodes.push(...page.nodes))
    page = await next(page.pageInfo.endCursor)
  return nodes
}
