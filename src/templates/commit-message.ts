import {commitBody, inertLineStart, inertText} from '../model/commit-text'
import {messageOf, Problem} from '../model/problem'
import {oneLine} from '../model/text'
import {template} from './render'

interface Subject {
  type: string
  title: string
  id: string
  spec: string
}

interface Work extends Omit<Subject, 'type'> {
  type?: string
  /** The agent's own words, without secrets: wrapping could hide one from a later search. */
  summary?: string
}

/** A list gives one trailer for each entry. */
export type Trailers = Record<string, string | readonly string[]>

const maxHeader = 72
const conventional = /^(\w+(?:\([^)]*\))?!?: )(.*)$/

/** The user's `commit.message`, filled in, then cut and cased to pass commitlint's conventional rules. */
export function commitMessage(source: string, work: Work, trailers: Trailers = {}, closes?: string): string {
  const title = inertText(work.title)
  const [first = '', ...body] = render(source, {type: work.type ?? 'feat', title, id: work.id, spec: work.spec})
    .trim()
    .split('\n')
    .map((line) => (line.startsWith(title) ? inertLineStart(line) : line))
  const header = shorten(
    oneLine(first).replace(conventional, (_, type: string, text: string) => type + lowerStart(text)),
  )
  const footer = Object.entries(trailers).flatMap(([key, values]) =>
    [values].flat().map((value) => `${key}: ${oneLine(value)}`),
  )
  // A paragraph of its own: among the trailers, a line with no colon would stop git from reading them.
  const closing = closes && `Closes #${closes}`
  // The template's own lines may be trailers, and then the summary must not follow them.
  const paragraphs = [header, commitBody(work.summary ?? ''), body.join('\n').trim(), closing, footer.join('\n')]
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`
}

/** For commits that are no task. A template of the user's is followed, since a hook may insist on its form. */
export function bookkeepingMessage(source: string, title: string): string {
  // Where the title stands alone, it is a sentence like the tasks' titles.
  const cased = source.startsWith('{{title}}') ? title.replace(/^./, (first) => first.toUpperCase()) : title
  return commitMessage(withType(source, 'chore'), {type: 'chore', title: cased, id: 'ralph', spec: 'ralph'})
}

/** A template that spells out `feat` is given the type of a commit that is no feature. */
export function withType(source: string, type: 'chore' | 'revert'): string {
  return source.replace(/^feat\b/, type)
}

function render(source: string, subject: Subject): string {
  try {
    return template<Subject>(source)(subject)
  } catch (error) {
    const reason = messageOf(error).replace(/ in \[object Object\].*/s, '')
    throw new Problem(
      `commit.message is not a valid template: ${reason}`,
      'It may use {{type}}, {{title}}, {{id}} and {{spec}}.',
    )
  }
}

function lowerStart(text: string): string {
  return text.replace(/^(\P{L}*)(\p{Lu}+)/u, (_, lead: string, capitals: string) => lead + capitals.toLowerCase())
}

function shorten(header: string): string {
  const characters = [...header]
  const fitting = characters
    .slice(0, maxHeader + 1)
    .join('')
    .replace(/\s+\S{0,20}$|.$/u, '')
  return (characters.length <= maxHeader ? header : fitting).replace(/[\s.,;:…]+$/, '')
}
