import type {Edit} from 'jsonc-parser'
import {isScalar, parseDocument, type Scalar, visit, type YAMLMap} from 'yaml'
import type {Mark} from './mark'

/** The `completed` of ralphy's tasks, and the `status` of a Cursor plan's todos. */
export function yamlMarks(text: string): Mark[] {
  const marks: Mark[] = []
  visit(parseDocument(text), {
    Map(_, map) {
      const [title, content] = [scalarAt(map, 'title'), scalarAt(map, 'content')]
      const edit = title ? setting(text, map, 'completed', 'true') : setting(text, map, 'status', 'completed')
      const label = title ?? content
      if (label && edit) marks.push({label: String(label.value), edits: [edit]})
    },
  })
  return marks
}

function scalarAt(map: YAMLMap, key: string): Scalar | undefined {
  const node: unknown = map.get(key, true)
  return isScalar(node) ? node : undefined
}

function setting(text: string, map: YAMLMap, key: string, value: string): Edit | undefined {
  const [start, end] = scalarAt(map, key)?.range ?? []
  if (start === undefined || end === undefined) return map.has(key) ? undefined : added(text, map, `${key}: ${value}`)
  const quote = text.slice(start, end).match(/^["']/)?.[0] ?? ''
  const gap = text[start - 1] === ':' ? ' ' : ''
  return {offset: start, length: end - start, content: gap + quote + value + quote}
}

/** A line of its own, below the last value that is plain text. */
function added(text: string, map: YAMLMap, pair: string): Edit | undefined {
  const last = map.items.map(({value}) => value).findLast(isScalar)
  if (!last?.range || !map.range) return undefined
  const end = text.slice(0, last.range[1]).trimEnd().length
  if (map.flow) return {offset: end, length: 0, content: `, ${pair}`}
  const column = map.range[0] - text.lastIndexOf('\n', map.range[0]) - 1
  const content = `${text.match(/\r?\n/)?.[0] ?? '\n'}${' '.repeat(column)}${pair}`
  return {offset: end + text.slice(end).search(/[\r\n]|$/), length: 0, content}
}
