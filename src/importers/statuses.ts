import {cut, oneLine} from '../model/text'
import type {ImportedTask} from './imported'

/** What trackers and people call each status, as `plain` spells it. */
const words = {
  completed: 'true yes y x ✓ ✔ ✅ done complete completed passed passing finished closed resolved fixed shipped',
  skipped: 'cancelled canceled skipped wontfix wontdo dropped duplicate declined obsolete',
  deferred: 'deferred postponed onhold',
  pending:
    'false no n open pending todo new backlog triage ready planned queued notstarted unstarted notdone incomplete ' +
    'selectedfordevelopment reopened started inprogress doing wip active running hooked review inreview blocked ' +
    'failed failing',
} as const
type Meaning = keyof typeof words

const meanings = new Map(
  Object.entries(words).flatMap(([meaning, list]) => list.split(' ').map((word) => [word, meaning as Meaning])),
)

/** Undefined for an unknown status. It is matched whole, so "half done" is not done. */
export function meaningOf(status: string): Meaning | undefined {
  const word = plain(status).replaceAll('\uFE0F', '')
  return meanings.get(word) ?? meanings.get(word.replace(/^\p{So}+(?=\p{L})|[\p{So}.!]+$/gu, ''))
}

export function statusNamed(status: string | undefined): Pick<ImportedTask, 'status' | 'caveats'> {
  const meaning = status?.trim() ? meaningOf(status) : 'pending'
  if (meaning === 'deferred') return {status: 'skipped', caveats: ['Deferred in the source, and so skipped']}
  if (meaning) return {status: meaning}
  return {status: 'pending', caveats: [`The status "${cut(oneLine(status ?? ''), 60)}" is unknown, and counts as open`]}
}

/** A key or a word, in which case, spaces, `_` and `-` do not count. */
export function plain(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_'’-]/g, '')
}
