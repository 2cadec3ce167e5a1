import type {Config} from '../model/config'
import type {Preview} from '../model/preview'
import {redactDeep, redactor} from '../model/text'
import {loadConfig} from '../project/config'
import type {Project} from '../project/locate'
import {referencesSection} from '../templates/prompts'
import {previewLines} from '../ui/preview-lines'
import {print, printJson, printWarnings} from '../ui/print'
import {projectFor, type RunSettings} from './session'

/** A dry run: it takes no lock and starts nothing. */
export function showPreview(request: RunSettings, look: (project: Project, config: Config) => Preview): void {
  const project = projectFor(request.mode)
  const {config, warnings, secrets} = loadConfig(project, request.settings, request.defaults)
  const {order, prompt} = look(project, config)
  const preview = redactDeep(
    {order, prompt: prompt && prompt + referencesSection(request.references ?? [])},
    redactor(secrets),
  )
  printWarnings(warnings)
  if (request.display.json) printJson(preview)
  else print(previewLines(preview))
}
