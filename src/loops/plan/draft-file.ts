import {join} from 'node:path'
import {type Job, runAttempt} from '../../attempt/attempt'
import type {RunContext} from '../../attempt/run-context'
import {keepTrying, type TriedJob, tryUntilSettled, type Verdict} from '../../attempt/tries'
import type {Outcome} from '../../model/outcome'
import {readText, writeWhole} from '../../system/files'
import {copyProject} from '../../workspace/tree-copy'
import type {Workspace} from '../../workspace/workspace'

interface Drafting extends Pick<Job, 'id' | 'title' | 'prompt' | 'role' | 'stop'> {
  /** The file under `.ralph-wiggum/` that the agent is to write. */
  name: string
  /** What that file holds at first, in a copy of the tree. */
  seed?: string
  /** Files that the agent needs even if git ignores them. */
  alsoCopy?: readonly string[]
  /** A branch that the agent is to read. */
  branch?: string
  accept(text: string): Outcome
}

/** Where the plan is, and the copies of it that are kept during a run. */
export type PlanPlace = Pick<Workspace, 'project' | 'ourFiles'>

/** Has an agent study the project and write one file, which is all that is taken from it. */
export async function draftFile(
  run: RunContext,
  {project, ourFiles}: PlanPlace,
  {name, seed, alsoCopy = [], branch, accept, ...drafting}: Drafting,
): Promise<Verdict> {
  const copy = project.repository && (await copyProject(run, project, project.repository.root, alsoCopy, branch))
  const {dir, home} = copy ?? project
  const file = join(home, name)
  try {
    if (copy && seed) writeWhole(file, seed)
    let written = readText(file) ?? ''
    const job: TriedJob = {
      ...drafting,
      dir,
      async tryOnce(turn) {
        const {said, end} = await runAttempt(run, job, turn)
        const before = written
        written = readText(file) ?? ''
        if (!copy) ourFiles.check({expected: file})
        return end(said.kind === 'claim' ? accept(run.redact(written)) : said, written !== before)
      },
    }
    // Only tasks and specs count towards the circuit breaker. A role must not set it back.
    return await (job.role ? keepTrying : tryUntilSettled)(run, run.agents.for('plan'), job)
  } finally {
    copy?.discard()
  }
}
