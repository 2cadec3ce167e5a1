import * as z from 'zod'
import {info} from '../model/events'
import {isSettled, type Plan, type Task, tasksOf} from '../model/plan'
import {isOurReply, pullRequestOfThreadTask, replyText, taskIdOfThread} from '../model/review-thread'
import {stateFile} from '../project/state-file'
import {taskCommits} from '../project/task-commits'
import type {ExecContext} from '../sandbox/exec-context'
import {readReviewThreads} from '../system/review-threads'
import {GitHub} from './github'

/** The tasks whose threads need no reply any more. It only saves requests: the thread itself says whether we replied. */
const settled = stateFile('replied-threads.json', z.array(z.string()), [])
const pullSchema = z.object({state: z.string(), head: z.object({ref: z.string()})})

interface Due {
  taskId: string
  pullRequest: number
  commits: string[]
}

/** Replies in each review thread whose task is in the `pushed` commit's history. Throws once it has tried them all. */
export async function replyInThreads(run: ExecContext, plan: Plan, branch: string, pushed: string): Promise<void> {
  const due = dueReplies(run, plan, pushed)
  if (due.length === 0) return
  const github = await GitHub.connect(run)
  const failures: unknown[] = []
  for (const number of new Set(due.map(({pullRequest}) => pullRequest))) {
    const {state, head} = await github.request('GET', `pulls/${number}`, pullSchema)
    if (state === 'open' && head.ref !== branch) continue
    const threads = state === 'open' ? await readReviewThreads(github.graphql, github.repository, number) : []
    for (const {taskId, commits} of due.filter(({pullRequest}) => pullRequest === number)) {
      const thread = threads.find((each) => taskIdOfThread(number, each) === taskId)
      const body = replyText(commits)
      try {
        if (thread && !thread.comments.some(isOurReply)) {
          const [{fullDatabaseId, url}] = thread.comments
          await github.request('POST', `pulls/${number}/comments/${fullDatabaseId}/replies`, z.object({}), {body})
          run.emit(info(`Replied to ${url}`))
        }
        settled.write(run.project, [...settled.read(run.project), taskId])
      } catch (error) {
        failures.push(error)
      }
    }
  }
  if (failures.length > 0) throw failures[0]
}

function dueReplies({project}: ExecContext, plan: Plan, pushed: string): Due[] {
  const done = new Set(settled.read(project))
  const tasks = tasksOf(plan)
  const landed = tasks.flatMap((task) => {
    const pullRequest = pullRequestOfThreadTask(task.id)
    if (!pullRequest || done.has(task.id)) return []
    const parts = landedParts(task, tasks)
    return parts.length > 0 ? {taskId: task.id, pullRequest, parts} : []
  })
  if (landed.length === 0) return []
  const commitsOf = taskCommits(project, [pushed])
  return landed.flatMap(({parts, ...thread}) => {
    const commits = parts.flatMap(({id}) => commitsOf.get(id)?.[0]?.hash ?? [])
    return commits.length === parts.length ? {...thread, commits} : []
  })
}

/** The parts into which a task was split stand for it, once none of them is open. */
function landedParts(task: Task, tasks: readonly Task[]): Task[] {
  const parts = [task, ...tasks.filter(({splitFrom}) => splitFrom === task.id)]
  return parts.every(isSettled) ? parts.filter(({status}) => status === 'completed') : []
}
