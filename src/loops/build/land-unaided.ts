import type {Check, Submission} from '../../checks/check'
import type {Objection} from '../../model/outcome'
import type {PlacedTask} from '../../model/plan'
import {Refusal} from '../../model/problem'
import {exitCodes} from '../../model/run-end'
import {lastLines} from '../../model/text'
import type {Checkout} from '../../workspace/checkout'
import type {Landed, Landing, Tree} from '../../workspace/tree/tree'
import type {LandingTools} from './build-tools'
import {checkAndLand} from './check-and-land'

interface Unaided {
  id: string
  tree: Tree
  checks: readonly Check[]
  /** The task whose own `verify` must pass too. */
  placed?: PlacedTask
  landing(findings: Submission['findings']): Landing
}

/** Checks and commits what is in a tree, as a try does, but with no agent and no second chance. */
export async function landUnaided(
  tools: LandingTools,
  {id, tree, checks, placed, landing}: Unaided,
): Promise<Landed | Objection> {
  const {run, project, gates} = tools
  const submission: Submission = {
    run,
    project,
    tree,
    gates,
    placed,
    work: await tree.inspect(),
    claim: {kind: 'claim', summary: '', message: '', usedTools: true},
    env: {...run.env, ...tree.env, RALPH_TASK_ID: id},
    stop: run.processLimits.stop,
    findings: {flags: []},
  }
  try {
    return await checkAndLand(tools, submission, checks, landing)
  } catch (error) {
    if (!tree.objectionTo) throw error
    return await tree.objectionTo(error)
  } finally {
    tree.endTry()
  }
}

export function checkoutOf({checkpoint}: Tree): Checkout {
  if (!checkpoint) throw new Error('A workspace that commits gave a tree without a checkpoint')
  return checkpoint.checkout
}

/** `what` says what was not done, and `nextStep` is for work that was rejected. */
export function refusalOf(objection: Objection, what: string, nextStep: string): Refusal {
  if (objection.kind === 'rejected') {
    const {summary, detail = ''} = objection.cause
    return new Refusal(`${what} ${summary.replace(/\.?$/, '.')}\n${lastLines(detail, 15)}`.trim(), nextStep)
  }
  const end = objection.kind === 'interrupted' ? objection.end : undefined
  return end
    ? new Refusal(`${what} ${end.message}`, end.nextStep ?? nextStep)
    : new Refusal(`${what} It was stopped.`, 'Ask for it again.', exitCodes.stopped)
}
