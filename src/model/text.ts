import {stripVTControlCharacters} from 'node:util'

export const cli = 'ralph-wiggum-cli'

/** Text that a terminal shows and does not obey. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '')
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim()
}

/** At most `length` UTF-16 units, never splitting a character. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

export function lastLines(text: string, lines: number): string {
  return tail(text.trim().split('\n').slice(-lines).join('\n'), lines * 120)
}

/** Like `cut`, keeping the end. */
export function tail(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(1 - length).replace(/^[\udc00-\udfff]/, '')}`
}

export function count(amount: number, one: string, many: string = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`
}

export function someOf(names: readonly string[], most = 10): string {
  const rest = names.length - most
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}

/** For commands that we show to the user to paste. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

export type Redact = (text: string) => string

export function redactor(secrets: readonly string[]): Redact {
  return (text) => secrets.reduce((result, secret) => result.replaceAll(secret, '[redacted]'), text)
}

/** Redacts every string in a JSON value. */
export function redactDeep<Value>(value: Value, redact: Redact): Value {
  return JSON.parse(JSON.stringify(value, (_, field: unknown) => (typeof field === 'string' ? redact(field) : field)))
}

/** A loop has no last try, which is a `most` of 0. */
export function nthTry(attempt: number, most: number): string {
  return most > 0 ? `try ${attempt} of ${most}` : `iteration ${attempt}`
}
