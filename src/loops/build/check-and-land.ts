import type {Check, Findings, Submission} from '../../checks/check'
import {afterChange, blameChange, firstObjection} from '../../checks/checks'
import type {Objection} from '../../model/outcome'
import type {Changed, Landed, Landing} from '../../workspace/tree/tree'
import type {LandingTools} from './build-tools'
import {landThroughQueue} from './land-through-queue'

/** Commits work that is called done, if it passes the checks exactly as it is committed. */
export async function checkAndLand(
  {gates, unchecked}: LandingTools,
  submission: Submission,
  checks: readonly Check[],
  landing: (findings: Findings) => Landing,
): Promise<Landed | Objection> {
  const {tree, findings} = submission
  const land = async (): Promise<Landed | Changed | Objection> => {
    const result = await tree.land(landing(findings))
    if (result.kind !== 'landed') return result
    gates.noteLanding(result.commit, findings.baseline)
    if (result.parent && result.commit) await unchecked?.noteLanding(result.parent, result.commit, gates.baseline)
    return result
  }
  if (tree.queueing) {
    const [subject = ''] = landing(findings).message({}).split('\n')
    return landThroughQueue({submission, checks, queueing: tree.queueing, subject, land})
  }

  let result = (await firstObjection(submission, checks)) ?? (await land())
  while (result.kind === 'changed') {
    submission.work = await tree.inspect()
    const objection = await firstObjection(submission, afterChange(checks))
    result = objection ? blameChange(objection, result) : await land()
  }
  return result
}
