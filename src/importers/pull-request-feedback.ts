import {isTrustedAuthor} from '../model/issue-spec'
import {isSettled, type Plan, tasksOf, usedTaskIds} from '../model/plan'
import type {FeedbackItem} from '../model/pull-request-import'
import {isOurReply, looksLikeOurReply, type ReviewComment, taskIdOfThread} from '../model/review-thread'
import {readReviewThreads} from '../system/review-threads'
import {failedChecks} from './failed-checks'
import {checkDescription, checkIdPrefix, checkTitle, threadDescription, threadTitle} from './feedback-tasks'
import type {OpenPullRequest} from './find-pull-request'
import type {GitHubReader} from './github-reader'

/** Only an item that is new has a description. */
type Item = FeedbackItem & {description?: string}

/** The unresolved threads, and the addresses of the comments that are not taken. */
export async function threadItems(
  github: GitHubReader,
  {number}: OpenPullRequest,
  plan: Plan,
  anyAuthor: boolean,
): Promise<{items: Item[]; leftOut: string[]}> {
  const used = usedTaskIds(plan)
  const isTaken = ({authorAssociation}: ReviewComment): boolean => anyAuthor || isTrustedAuthor(authorAssociation)
  const items: Item[] = []
  const leftOut: string[] = []
  for (const thread of await readReviewThreads(github.graphql, github.repository, number)) {
    const theirs = thread.comments.filter((comment) => !looksLikeOurReply(comment))
    const [opening] = theirs
    if (thread.isResolved || !opening) continue
    const taskId = taskIdOfThread(number, thread)
    const item = {kind: 'thread', taskId, title: threadTitle(thread), url: opening.url} as const
    const taken = theirs.filter(isTaken)
    const reply = thread.comments.findLastIndex(isOurReply)
    if (reply !== -1 || used.has(taskId)) {
      const goesOn = reply !== -1 && taken.some((comment) => thread.comments.indexOf(comment) > reply)
      items.push({...item, change: goesOn ? 'continued' : 'known'})
      continue
    }
    leftOut.push(...theirs.filter((comment) => !isTaken(comment)).map(({url}) => url))
    if (isTaken(opening)) items.push({...item, change: 'added', description: threadDescription(thread, taken)})
  }
  return {items, leftOut}
}

/** A check that fails on a later commit gets a new task, unless its last one is still open. */
export async function checkItems(github: GitHubReader, {number, head}: OpenPullRequest, plan: Plan): Promise<Item[]> {
  const used = usedTaskIds(plan)
  const items: Item[] = []
  for (const check of await failedChecks(github, head.sha)) {
    const prefix = checkIdPrefix(number, check)
    const open = tasksOf(plan).find((task) => (task.splitFrom ?? task.id).startsWith(prefix) && !isSettled(task))
    const taskId = open?.id ?? prefix + head.sha.slice(0, 7)
    const item = {kind: 'check', taskId, title: checkTitle(check), url: check.url} as const
    if (used.has(taskId)) items.push({...item, change: 'known'})
    else
      items.push({...item, change: 'added', description: checkDescription(check, head.sha, await check.readOutput())})
  }
  return items
}
