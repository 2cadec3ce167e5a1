import type {AgentPool} from '../../attempt/agent-pool'
import type {Hire} from '../../attempt/agent-pools'
import {inMode, type RunContext} from '../../attempt/run-context'
import {type Outcome, rejected} from '../../model/outcome'
import {type PlacedTask, titleOf} from '../../model/plan'
import {cut, oneLine} from '../../model/text'
import {readDocument} from '../../project/documents'
import {specPathFrom} from '../../project/specs'
import {reviewPrompt} from '../../templates/review-prompts'
import {requireGit} from '../../workspace/choose-workspace'
import type {Tree} from '../../workspace/workspace'
import {examine} from './ask-reviewer'

export interface ReviewOptions {
  review: boolean
  audit: boolean
}

/** Refuses safeguards that could not hold, and returns who reviews and audits if anyone is to. */
export function hireReviewer(run: RunContext, hire: Hire, {review, audit}: ReviewOptions): AgentPool | undefined {
  if (!review && !audit) return undefined
  requireGit(run, review ? '--review' : '--audit')
  return hire(inMode(run, 'review'))
}

interface Subject {
  placed: PlacedTask
  flags: readonly string[]
  /** The builder's environment. */
  env: NodeJS.ProcessEnv
}

/** A second agent's word on work that has passed the gates. Only done approves. */
export async function review(
  run: RunContext,
  agentPool: AgentPool,
  transaction: Tree,
  {placed, flags, env}: Subject,
): Promise<Outcome> {
  const {project} = run
  const verdict = await examine(run, agentPool, transaction, {
    role: 'review',
    id: placed.task.id,
    title: titleOf(placed.task),
    env: {RALPH_ATTEMPT: env.RALPH_ATTEMPT},
    async prompt(work, snapshot) {
      const diff = await work.diff(snapshot)
      const facts = {
        placed,
        flags,
        diff,
        specPath: specPathFrom(project, placed.spec),
        guardrails: readDocument(project, 'guardrails'),
      }
      return ({failure}) => reviewPrompt({...facts, failure})
    },
    verify: async () => ({kind: 'verified'}),
  })

  switch (verdict.kind) {
    case 'complete':
      return {kind: 'verified'}
    case 'block':
      return rejected(
        'review',
        `The reviewer objects: ${cut(oneLine(verdict.reason), 300)}`,
        verdict.reason.length > 300 ? verdict.reason : undefined,
      )
    case 'fail':
      return rejected('review', `The reviewer gave no verdict, which is no approval. ${verdict.cause.summary}`)
    case 'leave':
      return {kind: 'interrupted', end: verdict.end}
  }
}
