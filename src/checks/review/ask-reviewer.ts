import type {AgentPool} from '../../attempt/agent-pool'
import {type Briefing, type Job, runAttempt} from '../../attempt/attempt'
import type {Claim} from '../../attempt/judge'
import type {RunContext} from '../../attempt/run-context'
import {keepTrying, type TriedJob, type Verdict} from '../../attempt/tries'
import {type Role, warning} from '../../model/events'
import type {Outcome} from '../../model/outcome'
import {someOf} from '../../model/text'
import {fileNames} from '../../project/locate'
import {brief} from '../../workspace/park/set-aside-store'
import type {Checkpoint} from '../../workspace/tree/checkpoint'
import type {Tree} from '../../workspace/tree/tree'

/** One that gives no verdict is followed by one more. */
const maxTries = 2

interface ReviewRequest extends Pick<Job, 'id' | 'title' | 'env' | 'stop'> {
  role: Role
  /** `snapshot` is a git tree of the work that is judged. */
  prompt(checkpoint: Checkpoint, snapshot: string): Promise<(briefing: Briefing) => string>
  read(claim: Claim): Outcome
}

/** Has a fresh agent judge the tree. It may run anything there, and whatever it edits is undone. */
export async function askReviewer(
  run: RunContext,
  pool: AgentPool,
  tree: Tree,
  {prompt, env, read, ...request}: ReviewRequest,
): Promise<Verdict> {
  const {checkpoint, worker, dir} = tree
  if (!checkpoint) throw new Error('A review needs git')
  const {git, ourFiles} = checkpoint.checkout
  await tree.inspect()
  const {base} = checkpoint
  const snapshot = await checkpoint.snapshot()

  const undoEdits = async (): Promise<void> => {
    if (!worker) ourFiles.undoEdits((name) => name !== fileNames.steering)
    await tree.inspect()
    // A commit that the user has made meanwhile is not the reviewer's to lose.
    const committed = checkpoint.base === base ? [] : await git.pathsBetween(base, checkpoint.base)
    const undone = await tree.undo(snapshot, (path) => !committed.includes(path))
    if (undone.length === 0) return
    run.emit(
      warning(`Undid what the ${request.role} of ${request.id} edited: ${someOf([...new Set(undone.map(brief))])}`),
    )
    await tree.inspect()
  }
  const job: TriedJob = {
    ...request,
    dir,
    worker,
    env: {...tree.env, ...env},
    maxTries,
    prompt: await prompt(checkpoint, snapshot),
    async tryOnce(turn) {
      const {said, end} = await runAttempt(run, job, turn)
      await undoEdits()
      return end(said.kind === 'claim' ? read(said) : said, false)
    },
  }
  return keepTrying(run, pool, job)
}
