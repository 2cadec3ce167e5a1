import {oneLine, tail} from '../text'
import type {ChangedFile, Finding} from './change'
import {gateFindings, shapesGates} from './gate-findings'
import {languageOf} from './languages'
import {mayHoldTests} from './read-tests'
import {suppressionFindings, suppressionsIn} from './suppressions'
import {testFindings} from './test-findings'

export type {ChangedFile}

/** Short enough for a commit trailer. */
const longestLine = 85
const notOwnCode = /(^|\/)(node_modules|vendor|dist|\.?venv|fixtures?|__fixtures__|testdata)\/|\.min\.js$/

/** Whether a finding could depend on this file's earlier text. `after` is undefined for a deleted file. */
export function isWatched(path: string, after: string | undefined, gates: readonly string[]): boolean {
  if (notOwnCode.test(path)) return false
  if (mayHoldTests(path) || shapesGates(path, gates)) return true
  // A deleted source file may be where a suppression moved from.
  return after === undefined ? languageOf(path) !== undefined : suppressionsIn(path, clean(after)).length > 0
}

/** One short line per finding, naming its kind and path. */
export function findTampering(files: readonly ChangedFile[], gates: readonly string[]): string[] {
  const cleaned = files.map(({path, before, after}) => ({
    path,
    before: before && clean(before),
    after: after && clean(after),
  }))
  const findings = [...testFindings(cleaned), ...suppressionFindings(cleaned), ...gateFindings(cleaned, gates)]
  return [...new Set(findings.map(lineOf))]
}

function clean(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
}

function lineOf({what, path}: Finding): string {
  const start = `${oneLine(what)} `
  return start + tail(oneLine(path), longestLine - start.length)
}
