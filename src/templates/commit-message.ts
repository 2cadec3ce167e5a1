import {messageOf, Problem} from '../model/problem'
import {oneLine} from '../model/text'
import {template} from './render'

interface Subject {
  title: string
  id: string
  spec: string
}

/** A list gives one trailer for each entry. */
export type Trailers = Record<string, string | readonly string[]>

const maxHeader = 72
const conventional = /^(\w+(?:\([^)]*\))?!?: )(.*)$/

/** The user's `commit.message`, filled in, then cut and cased to pass commitlint's conventional rules. */
export function commitMessage(source: string, subject: Subject, trailers: Trailers = {}, closes?: string): string {
  const [first = '', ...body] = render(source, subject).trim().split('\n')
  const header = shorten(
    oneLine(first).replace(conventional, (_, type: string, text: string) => type + lowerStart(text)),
  )
  const footer = Object.entries(trailers).flatMap(([key, values]) =>
    [values].flat().map((value) => `${key}: ${oneLine(value)}`),
  )
  // A paragraph of its own: among the trailers, a line with no colon would stop git from reading them.
  const closing = closes && `Closes #${closes}`
  return `${[header, body.join('\n').trim(), closing, footer.join('\n')].filter(Boolean).join('\n\n')}\n`
}

/** For commits that are no task. A template of the user's is followed, since a hook may insist on its form. */
export function choreMessage(source: string, title: string): string {
  return commitMessage(source.replace(/^feat\b/, 'chore'), {title, id: 'ralph', spec: 'ralph'})
}

function render(source: string, subject: Subject): string {
  try {
    return template<Subject>(source)(subject)
  } catch (error) {
    const reason = messageOf(error).replace(/ in \[object Object\].*/s, '')
    throw new Problem(`commit.message is not a valid template: ${reason}`, 'It may use {{title}}, {{id}} and {{spec}}.')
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
