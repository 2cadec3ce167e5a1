import type {Config} from '../model/config'
import type {Preview} from '../model/preview'
import {redactDeep, redactor} from '../model/text'
import {loadConfig} from '../project/config'
import type {Project} from '../project/locate'
import {projectFor, type RunSettings} from '../run/session'
import {referencesSection} from '../templates/prompts'

export interface DryRun {
  preview: Preview
  warnings: string[]
}

/** It takes no lock and starts nothing. */
export function dryRun(request: RunSettings, look: (project: Project, config: Config) => Preview): DryRun {
  const project = projectFor(request.mode)
  const {config, warnings, secrets} = loadConfig(project, request.settings, request.defaults)
  const {order, prompt} = look(project, config)
  const preview = redactDeep(
    {order, prompt: prompt && prompt + referencesSection(request.references ?? [])},
    redactor(secrets),
  )
  return {preview, warnings}
}
