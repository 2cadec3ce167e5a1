import {findNodeAtLocation, type Node, type ParseError, parseTree} from 'jsonc-parser'

/** How the file's formatter lays it out. */
export interface Layout {
  width: number
  tabWidth: number
}

/** Adds a line to an ignore file, in the file's own line endings. */
export function withLine(text: string, line: string): string {
  const eol = eolOf(text)
  return `${text}${/[^\n\uFEFF]$/.test(text) ? eol : ''}${line}${eol}`
}

/**
 * Adds `entry` to the list at `path` of a JSON file as a formatter would, and changes nothing else. Undefined if the
 * file is broken, holds something else there, or would need a new layout. Not jsonc-parser's `modify`, which spreads
 * every list that it touches over several lines.
 */
export function withEntry(source: string, path: readonly string[], entry: string, layout: Layout): string | undefined {
  const bom = source.startsWith('\uFEFF') ? '\uFEFF' : ''
  const text = source.slice(bom.length)
  const errors: ParseError[] = []
  const root = parseTree(text, errors, {allowTrailingComma: true})
  if (!root || errors.length > 0) return undefined

  const depth = path.findLastIndex((_, index) => findNodeAtLocation(root, path.slice(0, index + 1))) + 1
  const node = findNodeAtLocation(root, path.slice(0, depth))
  const missing = path.slice(depth)
  if (node?.type !== (missing.length === 0 ? 'array' : 'object')) return undefined
  const edited = addChild(text, node, {keys: missing, entry: JSON.stringify(entry)}, layout)
  return edited && bom + edited
}

/** An entry of a list, below the keys that are still missing. */
interface Child {
  keys: readonly string[]
  entry: string
}

function addChild(text: string, node: Node, child: Child, {width, tabWidth}: Layout): string | undefined {
  const eol = eolOf(text)
  const step = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  '
  const [start, close] = [node.offset, node.offset + node.length - 1]
  const lineStart = text.lastIndexOf('\n', start) + 1
  const before = text.slice(lineStart, start)
  const indent = before.match(/^[ \t]*/)?.[0] ?? ''
  const last = node.children?.at(-1)
  const lastEnd = last ? last.offset + last.length : start + 1
  const hasComma = /^\s*,/.test(text.slice(lastEnd))
  const added = linesOf(child, step, hasComma ? ',' : '').map((line) => indent + step + line)

  const closeLine = text.lastIndexOf('\n', close) + 1
  if (closeLine > start) {
    if (text.slice(closeLine, close).trim()) return undefined
    const comma = last && !hasComma ? ',' : ''
    return `${text.slice(0, lastEnd)}${comma}${text.slice(lastEnd, closeLine)}${added.join(eol)}${eol}${text.slice(closeLine)}`
  }

  if (text.slice(lastEnd, close).trim()) return undefined
  const pad = node.type === 'object' && (!last || text[lastEnd] === ' ') ? ' ' : ''
  const inline = `${text.slice(start, lastEnd)}${last ? ', ' : pad}${oneLineOf(child)}${pad}`
  const line = before + inline + (text.slice(close).match(/.*/)?.[0] ?? '')
  if (line.replaceAll('\t', ' '.repeat(tabWidth)).length <= width)
    return text.slice(0, start) + inline + text.slice(close)

  // Spreading it is right only if it has the line to itself, and no comment would be lost.
  if (!/^\s*("[^"]*":\s*)?$/.test(before)) return undefined
  const items = (node.children ?? []).map(({offset, length}) => text.slice(offset, offset + length))
  if (text.slice(start + 1, close).trim() !== items.join(', ')) return undefined
  const spread = [...items.map((item) => `${indent}${step}${item},`), ...added, indent]
  return text.slice(0, start + 1) + eol + spread.join(eol) + text.slice(close)
}

function linesOf({keys: [key, ...keys], entry}: Child, step: string, comma: string): string[] {
  if (key === undefined) return [entry + comma]
  if (keys.length === 0) return [`"${key}": [${entry}]${comma}`]
  return [`"${key}": {`, ...linesOf({keys, entry}, step, comma).map((line) => step + line), `}${comma}`]
}

function oneLineOf({keys: [key, ...keys], entry}: Child): string {
  if (key === undefined) return entry
  return keys.length === 0 ? `"${key}": [${entry}]` : `"${key}": { ${oneLineOf({keys, entry})} }`
}

function eolOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}
