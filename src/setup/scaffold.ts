import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import type {ProjectProfile} from '../model/project-profile'
import {initEdits, noteInitEdits} from '../project/init-edits'
import type {Project} from '../project/locate'
import {readUserFile} from '../project/user-file'
import {isLocal} from '../project/work-branches'
import {unlessMissing, writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {gitOutput} from '../system/repository'
import {scaffoldFiles} from '../templates/defaults'
import mergeRules from '../templates/scaffold/gitattributes.hbs'

/** Writes what is missing and renews the templates. Returns the copies that it kept of edited files. */
export function writeScaffold(home: string, projectName: string, profile: ProjectProfile): string[] {
  const copies: string[] = []
  // All are read first, so that a file which cannot be used leaves the others as they were.
  const files = scaffoldFiles(projectName, profile).map((one) => ({
    ...one,
    present: readUserFile(join(home, one.path)),
  }))
  for (const {path, text, existing, isUnedited, present} of files) {
    const file = join(home, path)
    if (!present?.trim()) writeWhole(file, text)
    else if (existing === 'add-lines') addLines(file, text)
    else if (existing === 'renew' && present.replaceAll('\r\n', '\n') !== text) {
      if (!isUnedited?.(present.replaceAll('\r\n', '\n'))) copies.push(keepCopy(file))
      writeWhole(file, text)
    }
  }
  return copies
}

/** What lets the branches of different specs merge. A project that an earlier version set up may lack some. */
export function addMergeRules(home: string): void {
  addLines(join(home, '.gitattributes'), mergeRules)
}

function addLines(file: string, wanted: string): void {
  const present = readUserFile(file) ?? ''
  const lines = present.split(/\r?\n/)
  const missing = wanted.split('\n').filter((line) => line && !lines.includes(line))
  const eol = present.includes('\r\n') ? '\r\n' : '\n'
  if (!present.trim()) writeWhole(file, wanted)
  else if (missing.length > 0) writeWhole(file, [present.trimEnd(), ...missing, ''].join(eol))
}

/** Never over an earlier copy. */
export function keepCopy(file: string): string {
  const content = readFileSync(file)
  for (let number = 1; ; number += 1) {
    const copy = number === 1 ? `${file}.bak` : `${file}.${number}.bak`
    const earlier = unlessMissing(() => readFileSync(copy))
    if (!earlier) writeWhole(copy, content)
    if (!earlier || earlier.equals(content)) return copy
  }
}

/** Writes a file outside our folder. Returns whether it joins the scaffold's commit: not with a change of the user's in it. */
export function writeOutside(project: Project, file: string, text: string): boolean {
  const root = project.repository?.root
  const path = pathFrom(root ?? project.dir, file)
  const status = ['--literal-pathspecs', 'status', '--porcelain', '--untracked-files=all', '--', path]
  const joins =
    root !== undefined && !isLocal(project) && (initEdits(project).includes(path) || gitOutput(root, status) === '')
  writeWhole(file, text)
  if (joins) noteInitEdits(project, [path])
  return joins
}
