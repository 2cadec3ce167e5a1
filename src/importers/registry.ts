import {beadsImporter} from './beads'
import {csvImporter} from './csv'
import type {ImportedList, Importer, SourceFile} from './imported'
import {jsonImporter} from './json'
import {markdownImporter} from './markdown'
import {withOpenSpecChange} from './openspec'
import {taskHeadingsImporter} from './task-headings'
import {taskMasterImporter} from './task-master'
import {cursorImporter, ralphyImporter} from './yaml-lists'

const plainImporters: readonly Importer[] = [jsonImporter, markdownImporter]

/** The first that knows a text reads it, so a narrow format goes before a broad one. */
const importers: readonly Importer[] = [
  beadsImporter,
  taskMasterImporter,
  cursorImporter,
  ralphyImporter,
  csvImporter,
  taskHeadingsImporter,
  ...plainImporters,
]

export function taskListIn(source: SourceFile): ImportedList | undefined {
  return firstList(importers, source)
}

export function plainListIn(source: SourceFile): ImportedList | undefined {
  return firstList(plainImporters, source)
}

function firstList(candidates: readonly Importer[], source: SourceFile): ImportedList | undefined {
  for (const importer of candidates) {
    const list = importer(source)
    if (list) return withOpenSpecChange(source, list)
  }
  return undefined
}
