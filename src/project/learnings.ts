import {Problem} from '../model/problem'
import {cut} from '../model/text'
import {lastUsableText, readOurFile} from './documents'
import {type Project, pathOf} from './locate'
import type {Save} from './plan-store'
import {problemOr} from './user-file'

const heading =
  '# Learnings\n\nWhat agents found worth passing on. The latest lines reach each attempt; edit them freely.\n'
const promptShare = 2000
const doubt = ' (Unconfirmed: from a try that failed.)'

/** What an agent believed may be the very reason why its try failed. */
export function unconfirmed(learning: string): string {
  return learning + doubt
}

export function keepLearnings(project: Project, learnings: readonly string[], save: Save): void {
  if (learnings.length === 0) return
  const file = pathOf(project, 'learnings')
  const text = problemOr(() => readOurFile(project, 'learnings')) ?? heading
  if (text instanceof Problem) return
  const known = new Set(text.split('\n').map(essence))
  const fresh = learnings.filter((learning) => !known.has(essence(learning)) && known.add(essence(learning)))
  const eol = text.includes('\r\n') ? '\r\n' : '\n'
  const start = text === heading ? text : text.trimEnd()
  if (fresh.length > 0) save(file, [start, ...fresh.map((learning) => `- ${learning}`), ''].join(eol))
}

/** As many of the last lines as fit a fixed share of the prompt. */
export function latestLearnings(project: Project): string[] {
  const lines = (lastUsableText(project, 'learnings') ?? '').split(/\r?\n/)
  const latest: string[] = []
  let room = promptShare
  for (const line of lines
    .reverse()
    .filter((text) => text.trim() && !text.startsWith('#') && !heading.includes(text))) {
    const shown = cut(line, 500)
    room -= shown.length
    if (room < 0) break
    latest.unshift(shown)
  }
  return latest
}

function essence(line: string): string {
  return line
    .replace(doubt, '')
    .toLowerCase()
    .replace(/^\s*[-*]\s+|[\s.]+$/g, '')
    .replace(/\s+/g, ' ')
}
