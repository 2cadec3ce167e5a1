import {getNodeValue, type Node, parseTree} from 'jsonc-parser'
import {isRecord, withoutNulls} from '../../project/json-file'
import {type Entry, keysOf, taskFrom} from '../json-fields'
import {doneWordAmong, type Mark} from './mark'

/** A done flag such as `passes`, or else the `status`. */
export function jsonMarks(text: string): Mark[] {
  const root = parseTree(text, [], {allowTrailingComma: true})
  const objects = (root ? objectsIn(root) : []).map((node) => ({node, entry: getNodeValue(node) as Entry}))
  const statuses = objects.flatMap(({entry}) => keysOf(entry, 'status').map((key) => entry[key]))
  // Lists that spell it `in_progress` mostly go on to `completed`. Task Master has `in-progress` and `done`.
  const isLongForm = statuses.includes('in_progress') || objects.some(({entry}) => 'specs' in entry)
  const doneWord = doneWordAmong(statuses, isLongForm ? 'completed' : 'done')
  return objects.flatMap(({node, entry}) => {
    const present = withoutNulls(entry)
    const label = isRecord(present) && taskFrom(present)?.title
    const [flag] = keysOf(entry, 'done')
    const key = flag ?? keysOf(entry, 'status')[0]
    const value = node.children?.findLast(({children}) => children?.[0]?.value === key)?.children?.[1]
    if (!label || !value || value.children) return []
    const content = JSON.stringify(flag ? raised(value.value) : doneWord)
    return {label, edits: [{offset: value.offset, length: value.length, content}]}
  })
}

function objectsIn(node: Node): Node[] {
  return [...(node.type === 'object' ? [node] : []), ...(node.children ?? []).flatMap(objectsIn)]
}

function raised(flag: unknown): unknown {
  if (typeof flag !== 'string') return true
  return /^no$/i.test(flag) ? 'yes' : 'true'
}
