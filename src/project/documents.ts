import {readText} from '../system/files'
import {builtInDocument, type Document} from '../templates/defaults'
import {type Project, pathOf} from './locate'

export function readDocument(project: Project, document: Exclude<Document, 'spec'>): string {
  return readText(pathOf(project, document)) ?? builtInDocument(document)
}
