import type {Verdict} from '../../attempt/tries'
import {accountOf} from '../../model/account'
import {type Objection, rejected} from '../../model/outcome'
import {titleOf} from '../../model/plan'
import {cut, oneLine} from '../../model/text'
import {lastUsableDocument, lastUsableText} from '../../project/documents'
import {pathOf} from '../../project/locate'
import {specPathFrom} from '../../project/specs'
import {reviewPrompt} from '../../templates/review-prompts'
import type {Check} from '../check'
import {askReviewer} from './ask-reviewer'

/** A second agent's word on work that has passed the gates. Only done approves. */
export const review: Check = {
  runs: 'once-when-done',
  followsGates: ({reviewer}) => Boolean(reviewer),
  async examine({
    run,
    project,
    tree,
    request,
    placed = request?.placed,
    env,
    stop,
    reviewer,
    earlierObjection,
    findings,
  }) {
    if (!reviewer || !placed) return undefined
    const {flags} = findings
    const verdict = await askReviewer(run, reviewer, tree, {
      role: 'review',
      id: placed.task.id,
      title: titleOf(placed.task),
      env: {RALPH_ATTEMPT: env.RALPH_ATTEMPT},
      stop,
      async prompt(checkpoint, snapshot) {
        const diff = await checkpoint.diff(snapshot, request?.since)
        const specPath = request ? undefined : specPathFrom(project, placed.spec)
        const guardrails = request
          ? (lastUsableText(project, 'guardrails') ?? '')
          : lastUsableDocument(project, 'guardrails')
        const [planPath, hints] = [pathOf(project, 'plan'), run.hints.heardBy(placed.task.id)]
        return ({failure}) =>
          reviewPrompt({placed, flags, diff, hints, earlierObjection, specPath, planPath, guardrails, failure})
      },
      read({message}) {
        findings.approval = accountOf(message, run.redact)
        return {kind: 'verified'}
      },
    })
    return objectionIn(verdict)
  },
}

function objectionIn(verdict: Verdict): Objection | undefined {
  switch (verdict.kind) {
    case 'complete':
      return undefined
    case 'block': {
      const {reason} = verdict
      return rejected(
        'review',
        `The reviewer objects: ${cut(oneLine(reason), 300)}`,
        reason.length > 300 ? reason : undefined,
      )
    }
    case 'fail':
      return rejected('review', `The reviewer gave no verdict, which is no approval. ${verdict.cause.summary}`)
    case 'leave':
      return {kind: 'interrupted', end: verdict.end}
  }
}
