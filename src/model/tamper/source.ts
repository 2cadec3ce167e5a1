import type {Language} from './languages'

export interface Source {
  /** Comments are blanked. Offsets are those of the text. */
  withStrings: string
  /** Comments and the insides of strings are blanked, so that a fixture is not taken for code. */
  code: string
  /** One comment a line, without its delimiters. */
  comments: string
}

export function scan(text: string, language: Language): Source {
  const token = new RegExp(`(?<comment>${language.comment.source})|${language.literal.source}`, 'gm')
  const source = {withStrings: '', code: '', comments: ''}
  let done = 0
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '`') token.lastIndex = endOfTemplate(text, token.lastIndex)
    const between = text.slice(done, match.index)
    const found = text.slice(match.index, token.lastIndex)
    const blank = ' '.repeat(found.length)
    if (match.groups?.comment) {
      source.withStrings += between + blank
      source.code += between + blank
      source.comments += `${wordingOf(found)}\n`
    } else {
      source.withStrings += between + found
      source.code += between + (found.length < 2 ? found : found.charAt(0) + blank.slice(2) + found.slice(-1))
    }
    done = token.lastIndex
  }
  return {...source, withStrings: source.withStrings + text.slice(done), code: source.code + text.slice(done)}
}

function wordingOf(comment: string): string {
  return comment
    .replace(/^[/*#]+|\*\/$/g, '')
    .replace(/\s+/g, ' ')
    .trim()
}

function endOfTemplate(text: string, from: number): number {
  const inText = /\\[\s\S]|`|\$\{/g
  const inExpression = /[`{}]|'[^'\n]{0,80}'|"[^"\n]{0,80}"/g
  const open = ['`']
  let at = from
  while (open.length > 0) {
    const next = open.at(-1) === '`' ? inText : inExpression
    next.lastIndex = at
    const mark = next.exec(text)?.[0]
    if (!mark) return text.length
    at = next.lastIndex
    if (mark === '}' || (mark === '`' && next === inText)) open.pop()
    else if (['`', '{', '${'].includes(mark)) open.push(mark)
  }
  return at
}

/** Just past the bracket that closes the first one opened from `from` on, or the end of the code. */
export function endOfBrackets(code: string, from: number, pair: '()' | '{}'): number {
  let depth = 0
  for (let at = from; at < code.length; at++) {
    if (code[at] === pair[0]) depth++
    else if (code[at] === pair[1] && --depth <= 0) return at + 1
  }
  return code.length
}

/** What is left of a text when a formatter's choices are taken out: spacing, quotes, commas and semicolons. */
export function unformatted(text: string): string {
  return text.replace(/[\s'"`,;]+/g, '')
}
