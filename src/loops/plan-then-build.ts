import {chooseWorkspace} from '../attempt/choose-workspace'
import type {RunContext} from '../attempt/run-context'
import {type BuildOptions, prepareBuild} from './builder'
import type {Hire, Loop} from './loop'
import {Planner} from './planner'
import {hireReviewer} from './review'
import {sampleCommitMessage} from './task-job'

/** Plans what is due and then builds, as one run with one budget. */
export async function preparePlanThenBuild(run: RunContext, hire: Hire, options: BuildOptions): Promise<Loop> {
  const planning: RunContext = {...run, mode: 'plan', env: {...run.env, RALPH_MODE: 'plan'}}
  const planner = new Planner(planning, () => hire(planning), {spec: options.spec, force: false})
  run.budget.requireMeters(planner.roster.lineup.runners.map(({agent}) => agent))
  // Whatever would refuse the build is found before the planner is paid.
  const roster = hire()
  hireReviewer(run, hire, options)
  const {branch} = await chooseWorkspace(run, options, sampleCommitMessage(run.config.commit.message, undefined))

  let current: Loop = planner
  return {
    opening: {branch, done: 0, total: planner.counts().pending},
    roster,
    obey: (request) => current.obey(request),
    counts: () => current.counts(),
    async go() {
      await planner.roster.lineup.introduce(run.emit, planning.env)
      const planned = await planner.go()
      const canBuild = planned.reason === 'done' || (planned.reason === 'stuck' && planner.counts().pending > 0)
      if (!canBuild) return planned
      current = await prepareBuild(run, (part) => (part ? hire(part) : roster), options)
      run.emit({type: 'plan-changed', done: current.opening.done, total: current.opening.total})
      const built = await current.go()
      return built.reason === 'done' && planned.reason !== 'done' ? planned : built
    },
  }
}
