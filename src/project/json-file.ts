import {
  type Edit,
  type FormattingOptions,
  findNodeAtLocation,
  format,
  type JSONPath,
  type ModificationOptions,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  stripComments,
  visit,
} from 'jsonc-parser'
import type * as z from 'zod'
import {formatVersion} from '../model/plan'
import type {Fault} from '../model/plan-faults'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {removeKeyAmongComments} from './json-items'
import {maxDepth, nestedTooDeeply, refuseLargeFile} from './size-limits'
import {problemOr} from './user-file'

/** JSON as people edit it: comments and trailing commas are fine. */
export interface JsonSource {
  /** What messages call it. */
  name: string
  text: string
}

const lenient = {allowTrailingComma: true, allowEmptyContent: true}
const mendIt = 'Mend the file, then run the command again. Nothing was changed.'
const mostFaults = 10

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function valueAt(data: unknown, ...path: string[]): unknown {
  return path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), data)
}

/** Undefined for a file with nothing in it. */
export function parseJsonValue({name, text}: JsonSource): unknown {
  refuseLargeFile(name, Buffer.byteLength(text))
  refuseDeepJson({name, text})
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, lenient)
  if (errors[0]) {
    const {error, offset} = errors[0]
    const what = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&')
    const where = nearestKey(text, offset)
    throw new Problem(`${name}, line ${lineAt(text, offset)}: not valid JSON: ${what.toLowerCase()} ${where}`, mendIt)
  }
  return value
}

/** For another tool's file, which is not ours to refuse. */
export function isTooDeep(text: string): boolean {
  return problemOr(() => refuseDeepJson({name: '', text})) instanceof Problem
}

/** As much of another tool's file as can be read. */
export function parseLoosely(text: string): unknown {
  return isTooDeep(text) ? undefined : parse(text)
}

/** The parser recurses, and so does all that reads its result. */
function refuseDeepJson({name, text}: JsonSource): void {
  let depth = 0
  const enter = (_offset: number, _length: number, line: number): void => {
    depth += 1
    if (depth > maxDepth) throw nestedTooDeeply(name, line + 1)
  }
  const leave = (): void => {
    depth -= 1
  }
  visit(text, {onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave}, lenient)
}

/** One of our own files, which may be from a later version. */
export function parseJson(source: JsonSource): unknown {
  const {name} = source
  const value = parseJsonValue(source)
  if (isRecord(value) && typeof value.version === 'number' && value.version > formatVersion) {
    const message = `${name} has version ${value.version}, and this ${cli} reads version ${formatVersion}.`
    throw new Problem(message, `Upgrade ${cli}. The file was not touched.`)
  }
  return value
}

/** Reads `"key": null` as no key, which is what people and agents mean by it. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls)
  if (!isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).flatMap(([key, v]) => (v === null ? [] : [[key, withoutNulls(v)]])))
}

/** `at` is where `value` sits in the source. */
export function validate<Output>(
  source: JsonSource,
  schema: z.ZodType<Output>,
  value: unknown,
  at: JSONPath = [],
): Output {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const faults = result.error.issues.map(({path, message}) => ({
    path: [...at, ...path],
    message: message.replace(/^Invalid (input|option): /, '').replace(', received undefined', ', but it is missing'),
  }))
  throw faultsIn(source, faults)
}

export function faultsIn(source: JsonSource, faults: readonly Fault[]): Problem {
  return new Problem(faultLines(source, faults).join('\n'), mendIt)
}

export function faultLines(source: JsonSource, faults: readonly Fault[]): string[] {
  const lines = faults.slice(0, mostFaults).map((fault) => `${placeOf(source, fault.path)}: ${fault.message}`)
  if (faults.length > mostFaults) lines.push(`and ${faults.length - mostFaults} more`)
  return lines
}

/** File, line and key. */
export function placeOf({name, text}: JsonSource, path: readonly PropertyKey[]): string {
  const segments = path.map((segment) => (typeof segment === 'number' ? segment : String(segment)))
  let node = parseTree(text, [], lenient)
  for (const segment of segments) {
    const child = node && findNodeAtLocation(node, [segment])
    if (!child) break
    node = child
  }
  const key = segments.map((segment) => (typeof segment === 'number' ? `[${segment}]` : `.${segment}`)).join('')
  return `${name}, line ${lineAt(text, node?.offset ?? 0)}${key && `, ${key.replace(/^\./, '')}`}`
}

/** Sets one value, or removes it for undefined. Comments and the other lines stay as they are. */
export function editJson(
  text: string,
  path: JSONPath,
  value: unknown,
  options: {insert?: boolean; first?: boolean} = {},
): string {
  const getInsertionIndex = options.first ? () => 0 : undefined
  const how = {formattingOptions: styleOf(text), isArrayInsertion: options.insert, getInsertionIndex}
  return modified(text, path, value, how)
}

/** Sets keys of the object at `path`. Not a character outside that object changes, however the file is laid out. */
export function editJsonObject(text: string, path: JSONPath, changes: Record<string, unknown>): string {
  const tree = parseTree(text, [], lenient)
  const node = tree && findNodeAtLocation(tree, path)
  if (!node) throw new Error(`No object at ${path.join('.')}`)
  const {offset, length} = node
  const indent = text.slice(text.lastIndexOf('\n', offset) + 1, offset).match(/^[ \t]*/)?.[0] ?? ''
  const original = text.slice(offset, offset + length)
  const formattingOptions = original.includes('\n') ? styleOf(text) : undefined
  const edited = Object.entries(changes).reduce(
    (object, [key, value]) => modified(object, [key], value, {formattingOptions}),
    indent + original,
  )
  return text.slice(0, offset) + edited.trimStart() + text.slice(offset + length)
}

/** The library can lay out its own edit, but it copies the whole text for each line that it indents. */
function modified(text: string, path: JSONPath, value: unknown, options: ModificationOptions): string {
  const {formattingOptions, ...placement} = options
  const [edit] = modify(text, path, value, placement)
  if (!edit) return text
  const removesKey = value === undefined && typeof path.at(-1) === 'string'
  if (removesKey && hasComments(text.slice(edit.offset, edit.offset + edit.length)))
    return removeKeyAmongComments(text, path)
  const edited = withEdits(text, [edit])
  if (!formattingOptions) return edited
  let [start, end] = [edit.offset, edit.offset + edit.content.length]
  const addsOrRemoves = edit.length === 0 || edit.content === ''
  if (addsOrRemoves) {
    start = edited.slice(0, start).lastIndexOf('\n') + 1
    end += edited.slice(end).search(/[\r\n]|$/)
  }
  return withEdits(edited, format(edited, {offset: start, length: end - start}, formattingOptions))
}

function hasComments(text: string): boolean {
  return stripComments(text) !== text
}

/** The edits must be in order. */
function withEdits(text: string, edits: readonly Edit[]): string {
  let done = 0
  const parts = edits.map(({offset, length, content}) => {
    const part = text.slice(done, offset) + content
    done = offset + length
    return part
  })
  return parts.join('') + text.slice(done)
}

function styleOf(text: string): FormattingOptions {
  const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  '
  return {insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: text.includes('\r\n') ? '\r\n' : '\n'}
}

/** Never a value, which may be a secret. */
function nearestKey(text: string, offset: number): string {
  if (offset >= text.trimEnd().length) return 'at the end of the file'
  const key = [...text.matchAll(/"\w+"(?=\s*:)/g)].findLast(({index}) => index <= offset)
  if (!key) return 'before the first key'
  return `${key.index === offset ? 'at' : 'after'} ${key[0]}`
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}
