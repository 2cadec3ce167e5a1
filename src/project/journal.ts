import {appendFileSync, existsSync, mkdirSync} from 'node:fs'
import {join} from 'node:path'
import {eventSchema, type Listener, type RunEvent} from '../model/events'
import {Problem} from '../model/problem'
import {someOf} from '../model/text'
import {listFolder, parseRecord, readText} from '../system/files'
import type {Project} from './locate'
import {parseCache} from './parse-cache'

const parsedJournal = parseCache<RunEvent[]>()

export function runFolder(project: Project, runId: string): string {
  return join(project.state, 'runs', runId)
}

export function journalFile(project: Project, runId: string): string {
  return join(runFolder(project, runId), 'journal.jsonl')
}

/** Oldest first. */
export function runIds(project: Project): string[] {
  return listFolder(join(project.state, 'runs')).filter((id) => existsSync(journalFile(project, id)))
}

/** Appends a run's events as JSON lines. What agents print is left to the logs, so the journal stays quick to read. */
export function journalWriter(project: Project, runId: string): Listener {
  return {
    onEvent(event) {
      if (event.type === 'agent-output') return
      mkdirSync(runFolder(project, runId), {recursive: true})
      appendFileSync(journalFile(project, runId), `${JSON.stringify(event)}\n`)
    },
  }
}

export function readJournal(project: Project, runId: string): RunEvent[] {
  const file = journalFile(project, runId)
  const text = readText(file) ?? ''
  return [...parsedJournal(file, text, () => eventsIn(text.split('\n')))]
}

/** Passes over a line that a crash cut short, or that a later release wrote. */
export function eventsIn(lines: readonly string[]): RunEvent[] {
  return lines.flatMap((line) => parseRecord(line, eventSchema) ?? [])
}

/** The start of an id is enough. */
export function namedRun(project: Project, start: string): string {
  const all = runIds(project).reverse()
  const [runId, ...others] = all.filter((id) => id.startsWith(start))
  if (runId && others.length === 0) return runId
  if (runId) throw new Problem(`Several runs start with "${start}".`, `Name one of ${someOf([runId, ...others], 5)}.`)
  throw new Problem(
    `There is no run "${start}".`,
    all.length > 0 ? `Name one of ${someOf(all, 5)}.` : 'None has begun.',
  )
}
