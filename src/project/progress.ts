import {Problem} from '../model/problem'
import {cut, oneLine} from '../model/text'
import {writeWhole} from '../system/files'
import {lastUsableDocument, readDocument} from './documents'
import {wordingOf} from './layout'
import {type Project, pathOf} from './locate'
import type {Save} from './plan-store'
import {problemOr} from './user-file'

const entryPattern = /^[-*] \d{4}-\d\d-\d\dT/

export function progressEntry(
  what: 'done' | 'blocked' | 'failed' | 'skipped' | 'ticked' | 'undone',
  taskId: string,
  title: string,
  note: string,
): string {
  const at = new Date().toISOString().replace(/\.\d+/, '')
  return oneLine(`- ${at} ${what} ${taskId}: ${title}${note && ` — ${cut(oneLine(note), 400)}`}`)
}

/** Looks up the note with which a task was last recorded as done. It is empty if there is none. */
export function doneNotes(project: Project): (taskId: string, title: string) => string {
  let entries: string[] | undefined
  return (taskId, title) => {
    // A formatter may have wrapped them.
    entries ??= lastUsableDocument(project, 'progress')
      .split(/\r?\n(?! +\S)/)
      .flatMap((line) => (entryPattern.test(line) ? oneLine(line.slice(22)) : []))
    const entry = entries.findLast((each) => each.startsWith(`done ${taskId}: `)) ?? ''
    // The title may hold the dash that comes before the note.
    const titled = `done ${taskId}: ${title}`
    return entry.slice(entry.startsWith(titled) ? titled.length : 0).match(/ — (.*)/)?.[1] ?? ''
  }
}

/** Whether an entry of the `earlier` text is gone, however either is laid out. */
export function lacksEntries(progress: string, earlier: string): boolean {
  const lines = new Set(progress.split(/\r?\n/))
  const wording = wordingOf(progress)
  return earlier
    .split(/\r?\n/)
    .some((line) => /^[-*] /.test(line) && !lines.has(line) && !wording.includes(wordingOf(line)))
}

/** PROGRESS.md. Each spec has a section, so branches that build different specs change different lines. */
export class Progress {
  constructor(
    private readonly project: Project,
    private readonly save: Save = writeWhole,
  ) {}

  addSection(specId: string): void {
    this.edit((lines) => void sectionEnd(lines, specId))
  }

  add(specId: string, entry: string): void {
    this.edit((lines) => {
      const end = sectionEnd(lines, specId)
      lines.splice(end, 0, ...(lines[end - 1]?.startsWith('## ') ? ['', entry] : [entry]))
    })
  }

  /** Takes back the entry of a task whose commit was not made after all. */
  removeLast(what: 'done' | 'undone', taskId: string): void {
    this.edit((lines) => {
      const start = wordingOf(`${what} ${taskId}:`)
      const index = lines.findLastIndex(
        (line) => entryPattern.test(line) && wordingOf(line.slice(22)).startsWith(start),
      )
      if (index === -1) return
      // A formatter may have wrapped it.
      while (/^ +\S/.test(lines[index + 1] ?? '')) lines.splice(index + 1, 1)
      const padded = lines[index - 1] === '' && !lines[index + 1]
      lines.splice(padded ? index - 1 : index, padded ? 2 : 1)
    })
  }

  /** A spec's heading and all that is under it. */
  section(specId: string): string | undefined {
    const lines = readDocument(this.project, 'progress').split(/\r?\n/)
    const start = lines.indexOf(`## ${specId}`)
    return start === -1 ? undefined : `${lines.slice(start, sectionEnd(lines, specId)).join('\n')}\n`
  }

  removeSection(specId: string): void {
    this.edit((lines) => {
      const heading = lines.indexOf(`## ${specId}`)
      const start = lines[heading - 1] === '' ? heading - 1 : heading
      if (heading !== -1) lines.splice(start, sectionEnd(lines, specId) - start)
    })
  }

  recent(most: number): string[] {
    const entries = lastUsableDocument(this.project, 'progress')
      .split(/\r?\n/)
      .filter((line) => entryPattern.test(line))
    const byTime = (a: string, b: string): number => Date.parse(a.slice(2, 22)) - Date.parse(b.slice(2, 22))
    return entries
      .sort(byTime)
      .slice(-most)
      .map((line) => cut(line, 600))
  }

  private edit(change: (lines: string[]) => void): void {
    const text = problemOr(() => readDocument(this.project, 'progress'))
    // Spoilt during a run, which warns of it. The plan and the journal still record each task.
    if (text instanceof Problem) return
    const lines = text.trimEnd().split(/\r?\n/)
    change(lines)
    const edited = [...lines, ''].join(text.includes('\r\n') ? '\r\n' : '\n')
    if (edited !== text) this.save(pathOf(this.project, 'progress'), edited)
  }
}

/** Where the next entry of a spec goes. Adds the section if it is missing. */
function sectionEnd(lines: string[], specId: string): number {
  const start = lines.indexOf(`## ${specId}`)
  if (start === -1) return lines.push('', `## ${specId}`)
  const next = lines.findIndex((line, index) => index > start && line.startsWith('## '))
  return lines.slice(0, next === -1 ? undefined : next).findLastIndex((line) => line.trim() !== '') + 1
}
