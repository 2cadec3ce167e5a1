import {CsvError, type Options, parse} from 'csv-parse/sync'
import {Problem} from '../model/problem'
import {mendIt, type SourceFile} from './imported'

export interface Table {
  header: string[]
  rows: {line: number; cells: string[]}[]
}

const delimiters = [',', ';', '\t']
// A spreadsheet often has a title above its header.
const maxRowsAbove = 10

/** The rows below the first that `isHeader` accepts, with whichever delimiter gives such a row. */
export function tableIn(source: SourceFile, isHeader: (cells: string[]) => boolean): Table | undefined {
  const to = isNamedCsv(source) ? maxRowsAbove : 1
  const found = delimiters.flatMap((delimiter) => {
    const top = rowsOf(source, {delimiter, to, skip_records_with_error: true})
    const header = top.find(({cells}) => isHeader(cells))
    return header ? {delimiter, header, above: top.indexOf(header)} : []
  })
  const [best] = found.toSorted((a, b) => b.header.cells.length - a.header.cells.length)
  if (!best) return undefined
  const header = best.header.cells
  const rows = rowsOf(source, {delimiter: best.delimiter}).slice(best.above + 1)
  const wide = rows.find(({cells}) => cells.slice(header.length).some(Boolean))
  if (wide)
    throw new Problem(
      `${source.name}, line ${wide.line}: more cells than the header has. A text with "${best.delimiter}" in it needs double quotes.`,
      mendIt,
    )
  return {header, rows: rows.filter(({cells}) => cells.join() !== header.join() && !isFooter(cells))}
}

/** A spreadsheet's sums, or the end of the code block that the table was pasted from. */
function isFooter([first = '', ...rest]: string[]): boolean {
  return /^(?:```|(?:grand |sub)?totals?:?)$/i.test(first) && rest.every((cell) => !/\p{L}{2}/u.test(cell))
}

export function isNamedCsv({name}: SourceFile): boolean {
  return /\.[ct]sv$/i.test(name)
}

function rowsOf({name, text}: SourceFile, options: Options): Table['rows'] {
  const rows: Table['rows'] = []
  try {
    parse(text.replace(/\r\n?/g, '\n'), {
      ...options,
      bom: true,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      on_record: (cells, {lines}) => {
        rows.push({line: lines, cells: cells.map((cell) => cell.trim())})
        return cells
      },
    })
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    const line = (rows.at(-1)?.line ?? 0) + 1
    throw new Problem(`${name}, line ${line}: not valid CSV: a double quote is not closed, or not doubled.`, mendIt)
  }
  return rows
}
