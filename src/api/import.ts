import {rmSync} from 'node:fs'
import {readSource} from '../importers/sources'
import {Staging} from '../importers/staging'
import type {ImportReport} from '../model/import-report'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {loadConfig} from '../project/config'
import {type Project, trustedFiles} from '../project/locate'
import {takeEditLock} from '../project/lock'
import type {Save} from '../project/plan-store'
import {Progress} from '../project/progress'
import {readText, writeWhole} from '../system/files'
import {isWithin} from '../system/platform/paths'
import {saveBetweenRuns, type Warn} from './steer'

interface ImportOptions {
  dryRun: boolean
  name?: string
  warn: Warn
}

export function importFiles(project: Project, paths: string[], {dryRun, name, warn}: ImportOptions): ImportReport {
  if (paths.length === 0) throw new Problem('Name a file to import.', `Run \`${cli} import PATH\`, or use --github.`)
  const sources = paths.map((path) => readSource(project, path))
  if (name !== undefined && sources.length > 1)
    throw new Problem('--name names one spec, and there are several sources.', 'Import them one at a time.')
  if (!dryRun) takeEditLock(project)
  const save = dryRun ? undefined : saveBetweenRuns(project, warn)
  const staging = new Staging(project, loadConfig(trustedFiles(project)).config.qualityGates)
  const reports = sources.map((source) => staging.add(source, name))
  if (save) {
    const saveAny: Save = (file, text) => (isWithin(project.home, file) ? save : writeWhole)(file, text)
    allOrNothing(saveAny, (write) => {
      const progress = new Progress(project, write)
      for (const {spec, added} of reports) if (added > 0) progress.addSection(spec)
      for (const [file, text] of staging.writes) write(file, text)
    })
  }
  return {dryRun, sources: reports}
}

function allOrNothing(save: Save, work: (write: Save) => void): void {
  const undo: (() => void)[] = []
  try {
    work((file, text) => {
      const before = readText(file)
      save(file, text)
      undo.unshift(() => (before === undefined ? rmSync(file, {force: true}) : save(file, before)))
    })
  } catch (error) {
    for (const step of undo) step()
    throw error
  }
}
