import {isDeepStrictEqual} from 'node:util'
import {Problem} from '../model/problem'
import {parseJsonValue} from './json-file'
import {problemOr} from './user-file'

/** Whether two texts of one of our files say the same, as they do before and after a formatter. */
export function differsOnlyInLayout(name: string, before: string, after: string): boolean {
  if (name.endsWith('.md')) return wordingOf(before) === wordingOf(after)
  if (!name.endsWith('.json')) return lines(before) === lines(after)
  const [one, other] = [before, after].map((text): unknown => problemOr(() => parseJsonValue({name, text})))
  return !(one instanceof Problem) && isDeepStrictEqual(one, other)
}

function lines(text: string): string {
  return text.trimEnd().replace(/[ \t\r]+$/gm, '')
}

const ruleOrDivider = /^[-=*_|: \t]{3,}\r?$/gm
const lineStart = /^[ \t>]*(?:(?:[-*+]|\d+[.)]|#+)[ \t]+)*/gm
const word = /[\p{L}\p{M}\p{N}]+|[^\s*_\\`|"']/gu

/** What a formatter leaves of a Markdown text: its words and signs, without spacing, bullets, emphasis or escapes. */
export function wordingOf(markdown: string): string {
  const bare = markdown
    .replace(/<(https?:[^\s<>]+)>/g, '$1')
    .replace(ruleOrDivider, '')
    .replace(lineStart, '')
  return bare.match(word)?.join(' ') ?? ''
}
