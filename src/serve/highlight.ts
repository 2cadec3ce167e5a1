import type {RootContent} from 'hast'
import {common, createLowlight} from 'lowlight'
import parseDiff from 'parse-diff'
import type {DiffLine, Hunk, Token} from './page-data'

const lowlight = createLowlight(common)
/** Some grammars take far more than linear time, and the server has one thread. */
const mostHighlighted = {hunk: 100_000, line: 2000}

export function highlightedHunks(path: string, patch: string): Hunk[] {
  // A language goes by its usual extensions too, or by a whole name such as Makefile.
  const ending = path.split(/[./]/).at(-1) ?? ''
  const language = lowlight.registered(ending) ? ending : undefined
  return parseDiff(patch)
    .flatMap(({chunks}) => chunks)
    .map(({content, changes}) => ({header: content, lines: linesOf(changes, language)}))
}

/** Each side is highlighted as one text, so that a comment or a string of several lines keeps its colour. */
function linesOf(all: readonly parseDiff.Change[], language: string | undefined): DiffLine[] {
  // Git's note that a file ends without a newline is no line of that file.
  const changes = all.filter(({content}) => !content.startsWith('\\'))
  const sideWithout = (type: parseDiff.ChangeType): Map<parseDiff.Change, Token[] | undefined> => {
    const side = changes.filter((change) => change.type !== type)
    const lines = side.map(({content}) => content.slice(1))
    const tokens = tokensByLine(lines, language)
    return new Map(side.map((change, index) => [change, tokens[index]]))
  }
  const [before, after] = [sideWithout('add'), sideWithout('del')]
  return changes.map((change) => {
    const tokens = after.get(change) ?? before.get(change) ?? []
    if (change.type === 'normal') return {oldNumber: change.ln1, newNumber: change.ln2, tokens}
    return change.type === 'add'
      ? {oldNumber: null, newNumber: change.ln, tokens}
      : {oldNumber: change.ln, newNumber: null, tokens}
  })
}

function tokensByLine(lines: readonly string[], language: string | undefined): Token[][] {
  const code = lines.join('\n')
  const isTooLong = code.length > mostHighlighted.hunk || lines.some(({length}) => length > mostHighlighted.line)
  if (!language || isTooLong) return lines.map((line) => [[line, '']])
  const byLine: Token[][] = [[]]
  for (const [text, classes] of flattened(lowlight.highlight(language, code).children, '')) {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) byLine.push([])
      if (part) byLine.at(-1)?.push([part, classes])
    }
  }
  return byLine
}

function flattened(nodes: readonly RootContent[], classes: string): Token[] {
  return nodes.flatMap((node): Token[] => {
    if (node.type === 'element') return flattened(node.children, [node.properties.className].flat().join(' '))
    return node.type === 'text' ? [[node.value, classes]] : []
  })
}
