import type {Preview} from '../loops/build-preview'
import type {Config, ConfigInput} from '../model/config'
import {redactDeep, redactor} from '../model/text'
import {loadConfig} from '../project/config'
import {type Project, requireProject} from '../project/locate'
import {previewLines} from '../ui/preview-lines'
import {print, printJson, printWarnings} from '../ui/print'

/** A dry run: it takes no lock and starts nothing. */
export function showPreview(
  settings: ConfigInput,
  json: boolean,
  look: (project: Project, config: Config) => Preview,
): void {
  const project = requireProject()
  const {config, warnings, secrets} = loadConfig(project, settings)
  const preview = redactDeep(look(project, config), redactor(secrets))
  printWarnings(warnings)
  if (json) printJson(preview)
  else print(previewLines(preview))
}
