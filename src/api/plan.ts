import {Planner} from '../loops/plan/planner'
import {type PlanScope, previewPlan} from '../loops/plan/scope'
import type {ExitCode} from '../model/run-end'
import type {RunSettings} from '../run/session'
import {type DryRun, dryRun} from './dry-run'
import {startRun} from './start-run'

export function startPlan(settings: RunSettings, options: PlanScope): Promise<ExitCode> {
  return startRun(settings, (run) => new Planner(run, options))
}

export function dryRunPlan(settings: RunSettings, options: PlanScope): DryRun {
  return dryRun(settings, (project, config) => previewPlan(project, config, options))
}
