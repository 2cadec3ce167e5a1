import {join} from 'node:path'
import {Problem} from '../model/problem'
import {builtInDocument, type Document} from '../templates/defaults'
import {copiesFolder, fileNames, type Project, pathOf} from './locate'
import {maxMegabytes} from './size-limits'
import {problemOr, readIfUsable, readUserFile} from './user-file'

type Name = Exclude<Document, 'spec'>

const quotedWhole: readonly string[] = [fileNames.guardrails, fileNames.planPrompt, fileNames.steering]

/** The size limit, in megabytes, of the file with this name in our folder. */
export function limitOf(fileName: string): number {
  return quotedWhole.includes(fileName) ? maxMegabytes.prompt : maxMegabytes.file
}

export function readOurFile(project: Project, name: Name | 'steering' | 'learnings'): string | undefined {
  return readUserFile(pathOf(project, name), limitOf(fileNames[name]))
}

export function readDocument(project: Project, document: Name): string {
  return readOurFile(project, document) ?? builtInDocument(document)
}

/** For a file that is read again during a run. If an edit has spoilt it, this is the run's copy from before. */
export function lastUsableText(project: Project, name: Name | 'learnings'): string | undefined {
  const text = problemOr(() => readOurFile(project, name))
  if (!(text instanceof Problem)) return text
  return readIfUsable(join(copiesFolder(project), fileNames[name]), limitOf(fileNames[name]))
}

export function lastUsableDocument(project: Project, document: Name): string {
  return lastUsableText(project, document) ?? builtInDocument(document)
}
