import {type Block, blocksOf, isList, plainText} from '../model/markdown'
import {cut} from '../model/text'
import {maxDepth, nestedTooDeeply} from '../project/size-limits'

/** A checkbox that is inside no other. */
export interface Box {
  isTicked: boolean
  isOptional: boolean
  /** It is an item of a numbered list. */
  isNumbered: boolean
  /** Its line, from 0. */
  at: number
  /** The boxes nested under it, at any depth. */
  inner: Pick<Box, 'isTicked' | 'line'>[]
  /** The rest of the box's line, as Markdown. */
  line: string
  /** Whatever is nested under it, as Markdown. */
  detail: string
  /** Outermost first. */
  headings: string[]
  /** The line that introduces its list, such as "Done when:". */
  label: string
}

export interface Heading {
  level: number
  text: string
  at: number
}

export interface Outline {
  title?: string
  lines: string[]
  headings: Heading[]
  boxes: Box[]
  /** The Markdown around the boxes. */
  notes: {heading?: string; text: string; at: number}[]
}

// Wider than GFM's task lists, to take boxes as people type and paste them. `[x](url)` is a link, and `[]byte` a type.
const space = String.raw`[\t\p{Zs}]`
const bullet = String.raw`(?:[-*+•–—]|\d+[.)])`
const checkbox = String.raw`\[(?!\][a-z*[])${space}*(?:([xX✓✔/~-])\uFE0F?${space}*)?\](?![(:])`
const boxPattern = new RegExp(String.raw`^(?:(?:${bullet}\s+)+|${bullet})${checkbox}(\\?\*(?=\s))?${space}*(.*)`, 'u')
const boxLineStart = new RegExp(`^(${space}*)(${bullet})(${space}*)(?=${checkbox})`, 'gmu')
const headingStart = /^(#{1,6})\p{Zs}/gmu
const frontMatter = /^---\n(?:[\w-]+:.*\n)(?:.*\n)*?---(?:\n|$)/
// Each box carries its headings and its label, so their length must not grow with the file.
const maxHeading = 1000

export function outlineOf({name, text: markdown}: {name: string; text: string}): Outline {
  const text = markdown
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(frontMatter, (matter) => matter.replace(/.+/g, ''))
  const lines = text.split('\n')
  const outline: Outline = {lines, headings: [], boxes: [], notes: []}
  let trail: Heading[] = []

  function read(blocks: Block[], outerLabel: string): void {
    let label = outerLabel
    for (const block of blocks) {
      if (block.type === 'heading') {
        const heading = {level: block.level, text: plainText(cut(block.text, maxHeading)), at: block.lines[0]}
        outline.headings.push(heading)
        trail = [...trail.filter(({level}) => level < heading.level), heading]
        if (heading.level === 1) outline.title ??= heading.text
        label = ''
      } else if (isList(block)) {
        for (const item of block.children) readItem(item, label)
      } else if (block.type !== 'hr') {
        const source = sourceOf(block, lines)
        if (!source.startsWith('<!--'))
          outline.notes.push({heading: trail.at(-1)?.text, text: source, at: block.lines[0]})
        if (block.type === 'paragraph') label = plainText(cut(source.slice(source.lastIndexOf('\n') + 1), maxHeading))
      }
    }
  }

  function readItem(item: Block, label: string): void {
    const box = boxOf(item, lines)
    const inner = boxesBelow(item, lines)
    if (box) outline.boxes.push({...box, headings: trail.map((heading) => heading.text), label, inner})
    else if (inner.length > 0) read(item.children, label)
    else outline.notes.push({heading: trail.at(-1)?.text, text: sourceOf(item, lines), at: item.lines[0]})
  }

  const blocks = blocksOf(withBoxesAsItems(text).replace(headingStart, '$1 '), 2 * (maxDepth + 2))
  const tooDeep = firstBelow(blocks, maxDepth)
  if (tooDeep) throw nestedTooDeeply(name, tooDeep.lines[0] + 1)
  read(blocks, '')
  return outline
}

/** Markdown sees no list in `-[ ] x`. Only the parser gets this text: what is imported comes from the lines as typed. */
function withBoxesAsItems(text: string): string {
  return text.replace(boxLineStart, (_, indent: string, marker: string, gap: string) =>
    `${indent}${marker.replace(/[•–—]/, '-')}${gap || ' '}`.replace(/\p{Zs}/gu, ' '),
  )
}

function firstBelow(blocks: Block[], levels: number): Block | undefined {
  for (const block of blocks) {
    const left = isList(block) || block.type === 'blockquote' ? levels - 1 : levels
    const found = left < 0 ? block : firstBelow(block.children, left)
    if (found) return found
  }
  return undefined
}

function boxOf(item: Block, lines: string[]): Omit<Box, 'headings' | 'label' | 'inner'> | undefined {
  // In `1. - [ ] x`, the box is the inner item's.
  if (item.children[0] && isList(item.children[0])) return undefined
  const source = sourceOf(item, lines)
  const [head, mark = '', star, line = ''] = source.match(boxPattern) ?? []
  if (!head) return undefined
  return {
    isTicked: /[x✓✔]/i.test(mark),
    isOptional: Boolean(star),
    isNumbered: /^\d/.test(head),
    at: item.lines[0],
    line,
    detail: dedent(source.slice(head.length)),
  }
}

function boxesBelow(item: Block, lines: string[]): Box['inner'] {
  return item.children
    .flatMap((child) => (isList(child) ? child.children : []))
    .flatMap((inner) => [boxOf(inner, lines) ?? [], boxesBelow(inner, lines)].flat())
}

function sourceOf(block: Block, lines: string[]): string {
  // A paragraph's first line may begin with the bullet of the item that holds it.
  if (block.type === 'paragraph') return block.text
  return lines
    .slice(...block.lines)
    .join('\n')
    .trim()
}

function dedent(text: string): string {
  const lines = text.split('\n')
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity)
  return lines
    .map((line) => line.slice(indent))
    .join('\n')
    .trim()
}
