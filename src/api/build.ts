import {previewBuild} from '../loops/build/preview'
import type {BuildOptions} from '../loops/build/scope'
import type {ExitCode} from '../model/run-end'
import type {PublishOptions} from '../publish/publishing'
import type {RunSettings} from '../run/session'
import {buildLoop} from '../run/start-loops'
import {type DryRun, dryRun} from './dry-run'
import {startRun} from './start-run'

type BuildRequest = BuildOptions & PublishOptions

export function startBuild(settings: RunSettings, options: BuildRequest): Promise<ExitCode> {
  return startRun(settings, (run) => buildLoop(run, options))
}

export function dryRunBuild(settings: RunSettings, options: BuildRequest): DryRun {
  return dryRun(settings, (project, config) => previewBuild(project, config, options))
}
