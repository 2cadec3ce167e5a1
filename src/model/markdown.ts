import MarkdownIt, {type Options} from 'markdown-it'
import {oneLine} from './text'

export interface Block {
  /** As markdown-it names it: `heading`, `paragraph`, `bullet_list`, `ordered_list`, `list_item`, `hr` and so on. */
  type: string
  /** Of a heading, from 1 to 6. Otherwise 0. */
  level: number
  /** Its first line and the one after its last, from 0. */
  lines: [start: number, end: number]
  /** The Markdown inside a heading or a paragraph. */
  text: string
  children: Block[]
}

/** Blocks below `maxNesting` are left out. A list and its item count as one each. */
export function blocksOf(markdown: string, maxNesting = 20): Block[] {
  const options: Options & {maxNesting: number} = {maxNesting}
  // Without `reference`, a link's definition stays in the tree, as a paragraph.
  const parser = new MarkdownIt('commonmark', options).disable(['inline', 'reference'])
  const top: Block[] = []
  const open: Block[] = []
  for (const {type, tag, map, nesting, content} of parser.parse(markdown, {})) {
    const parent = open.at(-1)
    if (nesting === -1) open.pop()
    else if (type === 'inline' && parent) parent.text = content
    else {
      const level = type === 'heading_open' ? Number(tag.slice(1)) : 0
      const block: Block = {type: type.replace(/_open$/, ''), level, lines: map ?? [0, 0], text: '', children: []}
      const siblings = parent?.children ?? top
      siblings.push(block)
      if (nesting === 1) open.push(block)
    }
  }
  return top
}

export function isList({type}: Block): boolean {
  return type === 'bullet_list' || type === 'ordered_list'
}

const inlineParser = new MarkdownIt('commonmark')

/** One line of Markdown without its emphasis, links and comments. */
export function plainText(line: string): string {
  const parts = inlineParser.parseInline(line, {}).flatMap(({children}) => children ?? [])
  const words = parts.map(({type, content}) => {
    if (type === 'text' || type === 'code_inline') return content
    return type === 'softbreak' ? ' ' : ''
  })
  return oneLine(words.join(''))
}
