import {findNodeAtLocation, type JSONPath, type Node, parseTree} from 'jsonc-parser'

interface Place {
  list: JSONPath
  index: number
}

/** An item of a list, with the comments above it and those that end its line. */
interface Item {
  above: string
  value: string
  beside: string
}

const gapToken = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\/|\r\n|[\s\S]/g

/** Moves an item as text, so that its layout and its comments go with it. `to.index` counts the other items. */
export function moveJsonItem(text: string, from: Place, to: Place): string {
  const taken: Item[] = []
  const without = rewriteList(text, from.list, (items) => taken.push(...items.splice(from.index, 1)))
  return rewriteList(without, to.list, (items) => {
    const lineStart = items[0]?.above.match(/\r?\n[ \t]*$/)?.[0] ?? ''
    const laidOut = taken.map((item) =>
      item.above.includes('\n') ? item : {...item, above: lineStart + item.above.trimStart()},
    )
    items.splice(to.index, 0, ...laidOut)
  })
}

/** Removes a key and its comma alone. The library's way also takes the comments on either side. */
export function removeKeyAmongComments(text: string, path: JSONPath): string {
  const tree = parseTree(text, [], {allowTrailingComma: true})
  const property = tree && findNodeAtLocation(tree, path)?.parent
  if (!property?.parent) return text
  return rewriteItems(text, property.parent, (items) => {
    const index = property.parent?.children?.indexOf(property) ?? 0
    const [{above = '', beside = ''} = {}] = items.splice(index, 1)
    const comments = (beside ? above + beside.trimStart() : above).trimEnd()
    const [previous, next] = [items[index - 1], items[index]]
    if (next) next.above = comments + (comments && !next.above.includes('\n') ? '\n' : '') + next.above
    else if (previous) previous.beside += comments
  })
}

function rewriteList(text: string, path: JSONPath, change: (items: Item[]) => void): string {
  const tree = parseTree(text, [], {allowTrailingComma: true})
  const list = tree && findNodeAtLocation(tree, path)
  if (!list?.children) throw new Error(`No list at ${path.join('.')}`)
  return rewriteItems(text, list, change)
}

function rewriteItems(text: string, list: Node, change: (items: Item[]) => void): string {
  const {children = []} = list
  const [start, end] = [list.offset + 1, list.offset + list.length - 1]
  const gapBefore = (index: number): Gap => {
    const previous = children[index - 1]
    return splitGap(text.slice(previous ? previous.offset + previous.length : start, children[index]?.offset ?? end))
  }
  const items = children.map(({offset, length}, index) => ({
    above: gapBefore(index).below,
    value: text.slice(offset, offset + length),
    beside: gapBefore(index + 1).beside,
  }))
  change(items)
  const closing = gapBefore(children.length)
  const written = items.map(({above, value, beside}, index) => {
    const comma = index < items.length - 1 || closing.hasComma ? ',' : ''
    return [above + value + comma, beside]
  })
  const parts = [gapBefore(0).beside, ...written.flat(), closing.below]
  // Every other part ends a line, and a comment there must not swallow what now follows it.
  const ended = parts.map((part, index) =>
    index % 2 === 0 && part.includes('//') && !/^[\r\n]/.test(parts[index + 1] ?? '') ? `${part}\n` : part,
  )
  return text.slice(0, start) + ended.join('') + text.slice(end)
}

interface Gap {
  beside: string
  below: string
  hasComma: boolean
}

function splitGap(gap: string): Gap {
  const all: string[] = gap.match(gapToken) ?? []
  const tokens = all.filter((token) => token !== ',')
  const lineEnd = Math.max(
    0,
    tokens.findIndex((token) => /^[\r\n]/.test(token)),
  )
  return {beside: tokens.slice(0, lineEnd).join(''), below: tokens.slice(lineEnd).join(''), hasComma: all.includes(',')}
}
