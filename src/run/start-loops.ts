import type {Hire} from '../attempt/agent-pools'
import {inMode, type RunContext} from '../attempt/run-context'
import {hireReviewer} from '../checks/review/review'
import {prepareBuild} from '../loops/build/prepare'
import type {BuildOptions} from '../loops/build/scope'
import {sampleCommitMessage} from '../loops/build/task-job'
import type {Loop} from '../loops/loop'
import {Planner} from '../loops/plan/planner'
import {chooseWorkspace} from '../workspace/choose-workspace'

/** Plans what is due and then builds, as one run with one budget. */
export async function preparePlanThenBuild(run: RunContext, hire: Hire, options: BuildOptions): Promise<Loop> {
  const planner = new Planner(inMode(run, 'plan'), hire, {spec: options.spec, force: false})
  // Whatever would refuse the build is found before the planner is paid.
  hire(run)
  hireReviewer(run, hire, options)
  const {branch} = await chooseWorkspace(run, options, sampleCommitMessage(run.config.commit.message, undefined))

  let current: Loop = planner
  return {
    opening: {branch, done: 0, total: planner.counts().pending},
    obey: (request) => current.obey(request),
    counts: () => current.counts(),
    async go() {
      const planned = await planner.go()
      const canBuild = planned.reason === 'done' || (planned.reason === 'stuck' && planner.counts().pending > 0)
      if (!canBuild) return planned
      current = await prepareBuild(run, hire, options)
      run.emit({type: 'plan-changed', done: current.opening.done, total: current.opening.total})
      const built = await current.go()
      return built.reason === 'done' && planned.reason !== 'done' ? planned : built
    },
  }
}
