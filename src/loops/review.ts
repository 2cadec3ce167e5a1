import {requireGit} from '../attempt/choose-workspace'
import type {Hire} from '../attempt/crew'
import type {Roster} from '../attempt/roster'
import {inMode, type RunContext} from '../attempt/run-context'
import {examine} from '../attempt/trust/examiner'
import type {Transaction} from '../attempt/workspace'
import {type Outcome, rejected} from '../model/outcome'
import {type PlacedTask, titleOf} from '../model/plan'
import {cut, oneLine} from '../model/text'
import {readDocument} from '../project/documents'
import {specPathFrom} from '../project/specs'
import {reviewPrompt} from '../templates/review-prompts'

export interface ReviewOptions {
  review: boolean
  audit: boolean
}

/** Refuses safeguards that could not hold, and returns who reviews and audits if anyone is to. */
export function hireReviewer(run: RunContext, hire: Hire, {review, audit}: ReviewOptions): Roster | undefined {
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
  roster: Roster,
  transaction: Transaction,
  {placed, flags, env}: Subject,
): Promise<Outcome> {
  const {project} = run
  const verdict = await examine(run, roster, transaction, {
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
