import type {ChangedFile, TaskDiff} from '../model/diff'
import {count} from '../model/text'
import type {ReportedTask} from '../views/report'
import {fileName, foldNote, hunksOf, runsOf, showCommand, sizeOf} from './diff-words'
import {dotted} from './figures'

/** Gives nothing once the page has no more room. */
export type DiffFinder = (task: ReportedTask) => TaskDiff | undefined

const mostListed = 50
const mostOpenFiles = 8

/** The files of a task's card, with the lines of those that the page has room for. */
export function diffSection(task: ReportedTask, diff: TaskDiff | undefined): object | null {
  const files: (ChangedFile & {patch?: string | null})[] = diff?.files ?? task.changes
  const change = diff ?? (task.commit && {commit: task.commit, base: null})
  if (files.length === 0 || !change) return null
  const rows = files
    .toSorted((a, b) => Number(a.folded !== null) - Number(b.folded !== null))
    .slice(0, mostListed)
    .map((file) => {
      const hunks = file.folded ? '' : hunksOf(file.patch ?? '')
      return {name: fileName(file), facts: dotted(sizeOf([file]), foldNote(file)), hunks, runs: runsOf(hunks)}
    })
  const isWhole = files.length <= mostListed && files.every(({folded, patch}) => !folded && patch)
  const what = diff?.source === 'parked' ? 'Parked work: ' : ''
  return {
    heading: `${what}${count(files.length, 'file')} changed, ${sizeOf(files)}`,
    open: diff !== undefined && files.length <= mostOpenFiles,
    rows,
    rest: isWhole ? null : showCommand(change),
  }
}
