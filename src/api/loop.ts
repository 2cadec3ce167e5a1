import type {PromptOptions} from '../loops/prompt/prompt-job'
import {iterationPrompt, nameOfRequest} from '../loops/prompt/prompt-job'
import type {ExitCode} from '../model/run-end'
import type {RunSettings} from '../run/session'
import {promptLoop} from '../run/start-loops'
import type {WorkspaceOptions} from '../workspace/choose-workspace'
import {type DryRun, dryRun} from './dry-run'
import {startRun} from './start-run'

type LoopOptions = PromptOptions & WorkspaceOptions

export function startLoop(settings: RunSettings, options: LoopOptions): Promise<ExitCode> {
  return startRun(settings, (run) => promptLoop(run, options))
}

export function dryRunLoop(settings: RunSettings, options: LoopOptions): DryRun {
  return dryRun(settings, (project, config) => ({
    order: [nameOfRequest(options.request)],
    prompt: iterationPrompt(project, config, options, {hints: [], iteration: 1, attempt: 1}),
  }))
}
