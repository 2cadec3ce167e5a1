import type {ListItem, Nodes, RootContent} from 'mdast'
import {fromMarkdown} from 'mdast-util-from-markdown'
import {oneLine} from '../model/text'

/** A checkbox that is inside no other. */
export interface Box {
  isTicked: boolean
  isOptional: boolean
  /** The rest of the box's line, as Markdown. */
  line: string
  /** Whatever is nested under it, as Markdown. */
  detail: string
  /** Outermost first. */
  headings: string[]
  /** The line that introduces its list, such as "Done when:". */
  label: string
}

export interface Outline {
  title?: string
  boxes: Box[]
  /** The Markdown around the boxes. */
  notes: {heading?: string; text: string}[]
}

// Not GFM's task list extension, which knows only `[ ]` and `[x]`, followed by a space. `[x](url)` is a link.
const boxPattern = /^(?:[-*+]|\d+[.)])\s+\[([ xX/~-])\](?![(:])(\\?\*(?=\s))?[ \t]*(.*)/
const frontMatter = /^---\n(?:[\w-]+:.*\n)(?:.*\n)*?---(?:\n|$)/

export function outlineOf(markdown: string): Outline {
  const text = markdown
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(frontMatter, '')
  const outline: Outline = {boxes: [], notes: []}
  let recovery: {depth: number; text: string}[] = []

  function read(nodes: RootContent[], outerLabel: string): void {
    let label = outerLabel
    for (const node of nodes) {
      const source = sourceOf(node, text)
      if (node.type === 'heading') {
        recovery = [...recovery.filter(({depth}) => depth < node.depth), {depth: node.depth, text: wordsOf(node)}]
        if (node.depth === 1) outline.title ??= wordsOf(node)
        label = ''
      } else if (node.type === 'list') {
        for (const item of node.children) readItem(item, label)
      } else if (node.type !== 'thematicBreak' && !source.startsWith('<!--')) {
        outline.notes.push({heading: recovery.at(-1)?.text, text: source})
        if (node.type === 'paragraph') label = plainText(source.slice(source.lastIndexOf('\n') + 1))
      }
    }
  }

  function readItem(item: ListItem, label: string): void {
    const source = sourceOf(item, text)
    const [head, mark = '', star, line = ''] = source.match(boxPattern) ?? []
    if (head) {
      const headings = recovery.map((heading) => heading.text)
      const detail = dedent(source.slice(head.length))
      outline.boxes.push({isTicked: /x/i.test(mark), isOptional: Boolean(star), line, detail, headings, label})
    } else if (holdsBox(item, text)) read(item.children, label)
    else outline.notes.push({heading: recovery.at(-1)?.text, text: source})
  }

  read(fromMarkdown(text).children, '')
  return outline
}

/** One line of Markdown without its emphasis, links and comments. */
function plainText(line: string): string {
  return wordsOf(fromMarkdown(line))
}

function wordsOf(node: Nodes): string {
  const join = (part: Nodes): string => {
    if ('children' in part) return part.children.map(join).join('')
    return 'value' in part && part.type !== 'html' ? part.value : ''
  }
  return oneLine(join(node))
}

function holdsBox(item: ListItem, text: string): boolean {
  return item.children
    .flatMap((child) => (child.type === 'list' ? child.children : []))
    .some((inner) => boxPattern.test(sourceOf(inner, text)) || holdsBox(inner, text))
}

function sourceOf({position}: Nodes, text: string): string {
  return text.slice(position?.start.offset, position?.end.offset).trim()
}

function dedent(text: string): string {
  const lines = text.split('\n')
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity)
  return lines
    .map((line) => line.slice(indent))
    .join('\n')
    .trim()
}
