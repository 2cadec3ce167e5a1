import {rmSync} from 'node:fs'
import {openIssues} from '../importers/github-issues'
import {writeIssueSpecs} from '../importers/issue-specs'
import {readSource} from '../importers/sources'
import {Staging} from '../importers/staging'
import type {ImportReport} from '../model/import-report'
import type {IssueImport} from '../model/issue-spec'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {loadConfig} from '../project/config'
import {type Project, trustedFiles} from '../project/locate'
import {refuseDuringRun, takeEditLock} from '../project/lock'
import type {Save} from '../project/plan-store'
import {Progress} from '../project/progress'
import {readUserFile} from '../project/user-file'
import {writeWhole} from '../system/files'
import {isWithin} from '../system/platform/paths'
import {saveBetweenRuns, type Warn} from './steer'

interface ImportOptions {
  dryRun: boolean
  name?: string
  warn: Warn
}

export function importFiles(project: Project, paths: string[], {dryRun, name, warn}: ImportOptions): ImportReport {
  if (paths.length === 0)
    throw new Problem('Name a file to import.', `Run \`${cli} import PATH\`, or use --github or --pr.`)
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
      const before = readUserFile(file)
      save(file, text)
      undo.unshift(() => (before === undefined ? rmSync(file, {force: true}) : save(file, before)))
    })
  } catch (error) {
    for (const step of undo) step()
    throw error
  }
}

interface IssueOptions {
  labels: readonly string[]
  anyAuthor: boolean
  dryRun: boolean
}

/** Writes one spec for each open issue, for `plan` to turn into tasks. */
export async function importIssues(project: Project, {labels, anyAuthor, dryRun}: IssueOptions): Promise<IssueImport> {
  if (!dryRun) refuseDuringRun(project)
  return writeIssueSpecs(project, await openIssues(project.dir, labels), {anyAuthor, dryRun})
}
