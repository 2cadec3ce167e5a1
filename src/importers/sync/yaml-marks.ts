import type {Edit} from 'jsonc-parser'
import {isScalar, parseDocument, type Scalar, visit, type YAMLMap} from 'yaml'
import {keysOf, taskFrom} from '../json-fields'
import type {Mark} from './mark'

/** The `completed` of ralphy's tasks, and the `status` of a Cursor plan's todos. */
export function yamlMarks(text: string): Mark[] {
  const marks: Mark[] = []
  visit(parseDocument(withoutProseColons(text)), {
    Map(_, map) {
      const values = Object.fromEntries(
        map.items.map(({key, value}) => [String(key), isScalar(value) ? value.value : '']),
      )
      const label = taskFrom(values)?.title
      const [flag] = keysOf(values, 'done')
      const status = keysOf(values, 'status')[0] ?? ('title' in values ? undefined : 'status')
      const edit =
        flag || !status ? setting(text, map, flag ?? 'completed', 'true') : setting(text, map, status, 'completed')
      if (label && edit) marks.push({label, edits: [edit]})
    },
  })
  return marks
}

/** A sentence with `: ` in it and no quotes around it would be read as a map. Every offset stays as it is. */
function withoutProseColons(text: string): string {
  return text.replace(/(?<=^[ -]*(?:name|overview|content|title|description): ).*/gm, (words) =>
    words.replaceAll(':', ';'),
  )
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
  const content = `${text.includes('\r\n') ? '\r\n' : '\n'}${' '.repeat(column)}${pair}`
  return {offset: end + text.slice(end).search(/[\r\n]|$/), length: 0, content}
}
