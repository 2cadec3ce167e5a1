import type {Edit} from 'jsonc-parser'
import {type Block, blocksOf, plainText} from '../../model/markdown'
import {showsBox} from '../task-headings'
import type {Mark} from './mark'

const openBox = /^((?:\s*(?:[-*+•–—]|\d+[.)]))+\s*\[)(\s*[/~-]?\s*)\](?![(:])/
const taskHeading = /^\P{L}*(?:task|iteration)\b/iu

/** Each open box, and for a Task heading all the boxes below it. */
export function markdownMarks(text: string): Mark[] {
  const lines = text.split(/(?<=\n|\r(?!\n))/)
  const blocks = everyBlock(blocksOf(text))
  const literal = blocks.filter(({type}) => type === 'fence' || type === 'html_block')
  const edits = new Map<number, Edit>()
  const boxes: Mark[] = []
  let offset = 0
  for (const [index, line] of lines.entries()) {
    const [head, lead = '', inside = ''] = line.match(openBox) ?? []
    if (head && !literal.some(({lines: [start, end]}) => start < index && index < end)) {
      const edit = {offset: offset + lead.length, length: inside.length, content: text.includes('[X]') ? 'X' : 'x'}
      if (!showsBox({line: line.slice(head.length)})) edits.set(index, edit)
      boxes.push({label: line.slice(head.length).replace(/<!--.*?-->/g, ''), edits: [edit]})
    }
    offset += line.length
  }
  const headings = blocks.filter(({type}) => type === 'heading')
  const sections = headings.flatMap((heading, index) =>
    endsOf(heading, headings.slice(index + 1)).map((end) => ({
      label: `${heading.text} ${plainText(heading.text)}`,
      edits: [...edits].flatMap(([line, edit]) => (heading.lines[0] < line && line < end ? edit : [])),
    })),
  )
  return [...sections.filter((section) => section.edits.length > 0), ...boxes]
}

function everyBlock(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => [block, ...everyBlock(block.children)])
}

/** The lines at which a task's section may end, nearest first, so that no more is ticked than it takes. */
function endsOf(heading: Block, later: Block[]): number[] {
  if (!taskHeading.test(heading.text)) return []
  const last = later.findIndex(({text, level}) => taskHeading.test(text) || (level <= 2 && level <= heading.level))
  const starts = later.map(({lines}) => lines[0])
  return last === -1 ? [...starts, Infinity] : starts.slice(0, last + 1)
}
