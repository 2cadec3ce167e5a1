import wrapAnsi from 'wrap-ansi'
import {cut, printable} from './text'

const width = 72
/** In UTF-16 units, as commitlint counts its 100. The rest is room for quoting. */
const longestLine = 90
const most = {characters: 2000, lines: 40}

const issue = String.raw`[^\s()]*(?:#|GH-|/issues/|/pull/|/work_items/)\d+`
/** GitHub's closing words and GitLab's, which also obeys "fixes issue #7". */
const closingWord = String.raw`\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?)`
// The start of a text counts too, since it may follow "fix:".
const closing = new RegExp(String.raw`(^|${closingWord}(?::\s*|\s+)(?:issues?\s+)?)(${issue})`, 'gi')
/** What git or a release tool obeys at the start of a line: a trailer's key, a comment, a patch, a note of a break. */
const obeyedStart =
  /^([\s|*]*)(\w+(?:-\w+)+(?=\s*:)|BREAKING(?:[ -]CHANGES?(?=[:\s]|$)|(?=:))|(?:fixup|squash|amend)!|#\S*|---\S*|diff(?= -)|Index(?=:))/i

/** Text for a commit message that closes no issue, skips no CI and holds no marker. */
export function inertText(text: string): string {
  return withoutClosingWords(text)
    .replace(/<(\/?(?:TASK_[A-Z]+|promise|LEARNING)\b)([^<>]*>)?/g, (tag) => `(${tag.replace(/[<>]/g, '')})`)
    .replace(/\[([^[\]]{0,40})\]/g, (whole, inside: string) =>
      /skip|no[\s_-]*ci/i.test(inside) ? `(${inside})` : whole,
    )
    .replace(/\*{3,}(NO_CI)\*{3,}/gi, '$1')
    .replace(/\b(Ralph-\w+|skip-checks|Co-authored-by)(?=\s*:)/gi, '"$1"')
}

export function inertLineStart(line: string): string {
  return line.replace(obeyedStart, '$1"$2"')
}

/** An agent's summary as a commit's body: inert, wrapped and bounded. */
export function commitBody(summary: string): string {
  const prose = cut(printable(summary).trim(), most.characters)
    .replace(/[\u2028\u2029]/g, '\n')
    .replace(/^ *(?:`{3,}.*|~{3,}.*|[-*_= ]{3,}|.*-{4} >8 -{4}.*)$/gm, '')
    .replace(/^#+ +/gm, '')
  // commitlint takes a line with a bare `#12` for the start of the footer.
  const quoted = inertText(prose).replace(/[^\s(]*#[\w-]+(?=[\s,;)\]]|$)/g, '`$&`')
  // Once more, since breaking a long word can leave a closing word.
  const wrapped = withoutClosingWords(quoted.split('\n').flatMap(wrapLine).join('\n').trim())
  const lines = wrapped.replace(/\n{3,}/g, '\n\n').split('\n')
  const kept = lines.length > most.lines ? [...lines.slice(0, most.lines - 1), '…'] : lines
  return kept.map(inertLineStart).join('\n')
}

function withoutClosingWords(text: string): string {
  return text.replace(closing, '$1(see $2)')
}

/** A list item or a line of code keeps its indent, and a URL stays whole if it can. */
function wrapLine(line: string): string[] {
  const spaced = line.replaceAll('\t', '  ').trimEnd()
  const lead = spaced.match(/^ {0,16}(?:(?:[-*+]|\d{1,3}[.)]) )?/)?.[0] ?? ''
  const wrap = (text: string, hard: boolean): string[] => wrapAnsi(text, width - lead.length, {hard}).split('\n')
  return wrap(spaced.slice(lead.length), false)
    .flatMap((row) => (row.includes('://') ? row : wrap(row, true)))
    .flatMap((row) => inPieces(row, longestLine - lead.length))
    .map((row, index) => ((index === 0 ? lead : ' '.repeat(lead.length)) + row).trimEnd())
}

function inPieces(text: string, length: number): string[] {
  if (text.length <= length) return [text]
  const piece = cut(text, length + 1).slice(0, -1)
  return [piece, ...inPieces(text.slice(piece.length), length)]
}
