import type {ImportedList, Importer} from './imported'
import {jsonImporter} from './json'
import {markdownImporter} from './markdown'

/** The first that knows a text reads it, so a narrow format goes before a broad one. */
const importers: readonly Importer[] = [jsonImporter, markdownImporter]

export function taskListIn(source: Parameters<Importer>[0]): ImportedList | undefined {
  for (const importer of importers) {
    const list = importer(source)
    if (list) return list
  }
  return undefined
}
