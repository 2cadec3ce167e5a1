import {join} from 'node:path'
import type {AgentPool} from '../../attempt/agent-pool'
import type {Job} from '../../attempt/attempt'
import type {RunContext} from '../../attempt/run-context'
import {tryUntilSettled, type Verdict} from '../../attempt/tries'
import type {Outcome} from '../../model/outcome'
import {readText, writeWhole} from '../../system/files'
import {copyProject} from '../../workspace/tree-copy'

interface Drafting extends Pick<Job, 'id' | 'title' | 'prompt'> {
  /** The file under `.ralph-wiggum/` that the agent is to write. */
  name: string
  /** What that file holds at first, in a copy of the tree. */
  seed?: string
  /** Files that the agent needs even if git ignores them. */
  alsoCopy?: readonly string[]
  accept(text: string): Outcome
}

/** Has an agent study the project and write one file, which is all that is taken from it. */
export async function draftFile(
  run: RunContext,
  agentPool: AgentPool,
  {name, seed, alsoCopy = [], accept, ...job}: Drafting,
): Promise<Verdict> {
  const {project} = run
  const copy = project.repository && (await copyProject(run, project.repository.root, alsoCopy))
  const {dir, home} = copy ?? project
  const file = join(home, name)
  try {
    if (copy && seed) writeWhole(file, seed)
    let written = readText(file) ?? ''
    return await tryUntilSettled(run, agentPool, {
      ...job,
      dir,
      triesSpent: 0,
      tidy: async () => {
        const before = written
        written = readText(file) ?? ''
        if (!copy) run.ourFiles.check({expected: file})
        return {changed: written !== before}
      },
      verify: async () => accept(run.redact(written)),
    })
  } finally {
    copy?.discard()
  }
}
