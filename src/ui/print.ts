import {styleText} from 'node:util'
import {commandAimedAt} from '../model/from-elsewhere'
import {printable} from '../model/text'
import {namedFolder, pasteable} from '../system/named-folder'

export type Tone = 'good' | 'bad' | 'caution' | 'faint' | 'strong'

/** Text in a tone. Colour is added only after the text is made harmless, so it cannot bring its own. */
export type Span = string | {tone?: Tone; text: string; isQuote?: boolean}
export type Line = Span | Span[]

const styles = {good: 'green', bad: 'red', caution: 'yellow', faint: 'dim', strong: 'bold'} as const

export function toned(tone: Tone, text: string): Span {
  return {tone, text}
}

/** For the words of a user, an agent or a gate. A command among them is not ours to adapt to `-C`. */
export function verbatim(line: Line): Span[] {
  return [line].flat().map((span) => ({...(typeof span === 'string' ? {text: span} : span), isQuote: true}))
}

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb'
}

export function paint(line: Line, stream: NodeJS.WriteStream = process.stdout): string {
  const coloured = isTerminal(stream) && !process.env.NO_COLOR
  return [line]
    .flat()
    .map((span) => {
      if (typeof span === 'string') return printable(pasteable(span))
      const text = printable(span.isQuote ? span.text : pasteable(span.text))
      return coloured && span.tone ? styleText(styles[span.tone], text, {validateStream: false}) : text
    })
    .join('')
}

export function plainText(line: Line): string {
  const texts = [line].flat().map((span) => (typeof span === 'string' ? span : span.text))
  return printable(texts.join(''))
}

export function print(lines: readonly Line[], stream: NodeJS.WriteStream = process.stdout): void {
  if (lines.length > 0) stream.write(`${lines.map((line) => paint(line, stream)).join('\n')}\n`)
}

export function warningLine(text: string): Line {
  return [toned('caution', 'Warning: '), text]
}

export function printWarnings(warnings: readonly string[]): void {
  print(warnings.map(warningLine), process.stderr)
}

export interface Feedback {
  lines: string[]
  warnings: string[]
}

export function printFeedback({lines, warnings}: Feedback): void {
  printWarnings(warnings)
  print(lines)
}

export function printWarning(text: string): void {
  printWarnings([text])
}

/** JSON leaves the C1 control characters raw, and some terminals obey them. */
export function printJson(value: unknown, indent = 2): void {
  const escaped = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`
  process.stdout.write(
    `${JSON.stringify(withPasteableCommands(value), null, indent).replace(/[\u007f-\u009f]/g, escaped)}\n`,
  )
}

const commandFields = ['retry', 'merge', 'nextStep']

/** A JSON value whose suggested commands work from where the user is. */
function withPasteableCommands<Value>(value: Value): Value {
  const folder = namedFolder()
  if (!folder) return value
  const aimed = (field: unknown): unknown => (typeof field === 'string' ? commandAimedAt(folder, field) : field)
  return JSON.parse(JSON.stringify(value), function (this: object, key, field: unknown) {
    if (key === 'commands' && Array.isArray(field)) return field.map(aimed)
    const isCommand = commandFields.includes(key) || (key === 'command' && 'remote' in this)
    return isCommand ? aimed(field) : field
  })
}
