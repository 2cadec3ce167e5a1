import type {AgentPool} from '../../attempt/agent-pool'
import type {Briefing, Job} from '../../attempt/attempt'
import {inMode, type RunContext} from '../../attempt/run-context'
import {keepTrying, type Verdict} from '../../attempt/tries'
import {type Role, warning} from '../../model/events'
import {someOf} from '../../model/text'
import {fileNames} from '../../project/locate'
import {brief} from '../../workspace/park/set-aside-store'
import type {Checkpoint} from '../../workspace/tree/checkpoint'
import type {Tree} from '../../workspace/workspace'

/** One that gives no verdict is followed by one more. */
const maxTries = 2

export type Examination = Pick<Job, 'id' | 'title' | 'env' | 'verify'> & {
  role: Role
  /** `snapshot` is a git tree of the work that is judged. */
  prompt(work: Checkpoint, snapshot: string): Promise<(briefing: Briefing) => string>
}

/** Has a fresh agent judge the tree. It may run anything there, and whatever it edits is undone. */
export async function examine(
  run: RunContext,
  agentPool: AgentPool,
  transaction: Tree,
  {prompt, env, ...job}: Examination,
): Promise<Verdict> {
  const {work, worker} = transaction
  if (!work) throw new Error('A review needs git')
  run.ourFiles.check()
  await transaction.inspect()
  const {base} = work
  const snapshot = await work.snapshot()

  const tidy = async (): Promise<{changed: boolean}> => {
    if (!worker) run.ourFiles.undoEdits((name) => name !== fileNames.steering)
    await transaction.inspect()
    // A commit that the user has made meanwhile is not the reviewer's to lose.
    const committed = work.base === base ? [] : await work.checkout.git.pathsBetween(base, work.base)
    const undone = await transaction.undo(snapshot, (path) => !committed.includes(path))
    if (undone.length > 0) {
      run.emit(warning(`Undid what the ${job.role} of ${job.id} edited: ${someOf([...new Set(undone.map(brief))])}`))
      await transaction.inspect()
    }
    return {changed: false}
  }

  return keepTrying(inMode(run, 'review'), agentPool, {
    ...job,
    dir: work.checkout.run.project.dir,
    worker,
    env: {...transaction.env, ...env},
    triesSpent: 0,
    maxTries,
    prompt: await prompt(work, snapshot),
    tidy,
  })
}
