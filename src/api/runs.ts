import {knownAgents} from '../agents/registry'
import {checkAgentNames} from '../attempt/agent-choices'
import {previewBuild} from '../loops/build/preview'
import type {BuildOptions} from '../loops/build/scope'
import {type PlanScope, previewPlan, refuseFeedbackDuringRun} from '../loops/plan/plan-scope'
import {Planner} from '../loops/plan/planner'
import {iterationPrompt, nameOfRequest, type PromptOptions} from '../loops/prompt/prompt-job'
import type {Config} from '../model/config'
import type {AgentMode} from '../model/events'
import type {Preview} from '../model/preview'
import type {ExitCode} from '../model/run-end'
import {redactDeep, redactor} from '../model/text'
import {checkInput} from '../project/check-input'
import {loadConfig} from '../project/config'
import type {Project} from '../project/locate'
import type {PublishOptions} from '../publish/publisher'
import {previewIntake} from '../run/intake-preview'
import {projectFor, type RunRequest, type RunSettings, runSession} from '../run/session'
import {buildLoop, promptLoop} from '../run/start-loops'
import {referencesSection} from '../templates/prompts'
import type {WorkspaceOptions} from '../workspace/choose-workspace'
import {readStatus} from './status'

export type BuildRequest = BuildOptions & PublishOptions

export function startBuild(settings: RunSettings, options: BuildRequest): Promise<ExitCode> {
  return startRun(settings, (run) => buildLoop(run, options))
}

export async function dryRunBuild(settings: RunSettings, options: BuildRequest): Promise<DryRun> {
  const first = await previewIntake(projectFor('build'), options)
  return dryRun(settings, options, (project, config) => ({
    ...(first.length > 0 && {first}),
    ...previewBuild(project, config, options),
  }))
}

export function startPlan(settings: RunSettings, options: PlanScope): Promise<ExitCode> {
  refuseFeedbackDuringRun(projectFor('plan'), options)
  return startRun(settings, (run) => new Planner(run, options))
}

export function dryRunPlan(settings: RunSettings, options: PlanScope): DryRun {
  return dryRun(settings, {}, (project, config) => previewPlan(project, config, options))
}

type LoopOptions = PromptOptions & WorkspaceOptions

export function startLoop(settings: RunSettings, options: LoopOptions): Promise<ExitCode> {
  return startRun(settings, (run) => promptLoop(run, options))
}

export function dryRunLoop(settings: RunSettings, options: LoopOptions): DryRun {
  return dryRun(settings, options, (project, config) => ({
    order: [nameOfRequest(options.request)],
    prompt: iterationPrompt(project, config, options, {hints: [], iteration: 1, attempt: 1}),
  }))
}

/** Every run starts here, where it is handed the status that the phone may ask for. */
export function startRun(settings: RunSettings, prepare: RunRequest['prepare']): Promise<ExitCode> {
  return runSession({...settings, prepare, readStatus})
}

export interface DryRun {
  preview: Preview
  warnings: string[]
}

/** Some flags bring in a reviewer or a planner. */
function modesOf({mode}: RunSettings, {review, audit, replan}: Partial<BuildOptions>): AgentMode[] {
  return [mode, ...(review || audit ? (['review'] as const) : []), ...(replan ? (['plan'] as const) : [])]
}

/** It takes no lock and starts nothing. */
function dryRun(
  request: RunSettings,
  options: Partial<BuildOptions>,
  look: (project: Project, config: Config) => Preview,
): DryRun {
  const project = projectFor(request.mode)
  const {config, warnings, secrets} = loadConfig(project, request.settings, request.defaults)
  const inputWarnings = checkInput(project, request.mode)
  const known = knownAgents(config, project.dir)
  for (const mode of modesOf(request, options))
    checkAgentNames(config, mode, known, request.agentOptions.goal && mode === request.mode)
  const {prompt, ...work} = look(project, config)
  const preview = redactDeep(
    {...work, prompt: prompt && prompt + referencesSection(request.references ?? [])},
    redactor(secrets),
  )
  return {preview, warnings: [...warnings, ...inputWarnings]}
}
