import {cut, oneLine, someOf} from '../model/text'
import {isNamedCsv, tableIn} from './csv-table'
import {type Item, tasksAmong} from './hierarchy'
import {type Importer, maxTitle} from './imported'
import {priorityOf} from './json-fields'
import {meaningOf, plain, statusNamed} from './statuses'

/** What Jira, Linear and people call each column, best first. Jira translates its headers. */
const columns = {
  id: ['Issue key', 'Work item key', 'Key', 'ID', 'Task ID', 'Story ID', 'Ticket', '#', 'No', 'No.'],
  number: ['Issue id', 'Work item id', 'UUID'],
  title: [
    ...['Summary', 'Title', 'Task name', 'Task title', 'Task', 'Story', 'User story', 'To do', 'Item', 'Feature'],
    ...['Resumo', 'Resumen', 'Résumé', 'Zusammenfassung', 'Name'],
  ],
  description: ['Description', 'Task description', 'Details', 'Body', 'Descrição', 'Descripción', 'Beschreibung'],
  criteria: ['Acceptance criteria', 'Acceptance', 'Definition of done'],
  status: ['Status', 'State', 'Estado', 'État'],
  category: ['Status category'],
  resolution: ['Resolution'],
  done: ['Completed', 'Done', 'Complete', 'Completed at'],
  cancelled: ['Canceled', 'Cancelled'],
  archived: ['Archived'],
  priority: ['Priority'],
  type: ['Issue type', 'Work type', 'Type'],
  parent: ['Parent key', 'Parent', 'Parent id', 'Parent issue', 'Parent task', 'Epic link'],
  dependsOn: ['Inward issue link (Blocks)', 'Blocked by', 'Depends on', 'Dependencies'],
  blocks: ['Outward issue link (Blocks)', 'Blocks'],
} as const
type Column = keyof typeof columns
type Row = (column: Column) => string[]

const known = new Set(Object.values(columns).flat().map(plain))
// An export has dozens of columns, of which an agent needs few.
const exportMarks = ['Issue id', 'Work item id', 'Cycle number'].map(plain)
const usefulInExport = ['Labels', 'Components', 'Comment', 'Environment'].map(plain)

/** A backlog that Jira or Linear exported, or that was typed into a spreadsheet. */
export const csvImporter: Importer = (source) => {
  if (/\.(md|markdown|jsonc?)$/i.test(source.name)) return undefined
  const table = tableIn(source, (cells) => isHeader(cells.map(keyOf), isNamedCsv(source)))
  if (!table) return undefined
  const keys = table.header.map(keyOf)
  const isExport = keys.some((key) => exportMarks.includes(key))
  const places = new Map(Object.entries(columns).map(([column, names]) => [column, placesOf(names, keys)]))
  const untitled: string[] = []
  const read = table.rows.flatMap(({line, cells: raw}) => {
    // Linear guards text that a spreadsheet would take for a formula.
    const cells = raw.map((cell) => cell.replace(/^'(?=[-+=@])/, ''))
    const row: Row = (column) => (places.get(column) ?? []).flatMap((index) => cells[index] || [])
    const extra = new Map<string, string>()
    for (const [index, key] of keys.entries()) {
      const [name, cell] = [table.header[index], cells[index]]
      if (name && cell && (isExport ? usefulInExport.includes(key) : !known.has(key)))
        extra.set(name, [extra.get(name), cell].filter(Boolean).join(', '))
    }
    const item = itemOf(row)
    if (!item) untitled.push(`line ${line}`)
    return item ? {row, item: {...item, extra: Object.fromEntries(extra)}} : []
  })
  const warnings = untitled.length > 0 ? [`A row with no title was left out: ${someOf(untitled)}.`] : []
  const items = linked(read)
  const parents = new Set(items.map(({parent}) => parent))
  const bare = items.filter(
    ({isEpic, id, title, status}) => isEpic && status === 'pending' && !parents.has(id ?? title),
  )
  if (bare.length > 0)
    warnings.push(
      `An epic only groups, and these name no tasks: ${someOf(bare.map(({id, title}) => oneLine(id ?? title)))}.`,
    )
  return {format: 'CSV backlog', tasks: tasksAmong(items), warnings}
}

function keyOf(header: string): string {
  return plain(header.replace(/^custom field \((.*)\)$/i, '$1').replace(/[?:*]$/, ''))
}

function placesOf(names: readonly string[], keys: readonly string[]): number[] {
  return names.map(plain).flatMap((name) => keys.flatMap((key, index) => (key === name ? index : [])))
}

/** A column of names alone may be a list of anything. */
function isHeader(keys: string[], isCsv: boolean): boolean {
  const has = (column: Column): boolean => placesOf(columns[column], keys).length > 0
  if (!has('title') && !has('description')) return false
  return keys.filter((key) => known.has(key)).length > 1 || (isCsv && has('title') && !keys.includes('name'))
}

function itemOf(row: Row): Item | undefined {
  const texts = [...new Set([...row('title'), ...row('description')])]
  const [first] = texts
  if (!first) return undefined
  const title = cut(oneLine(first), maxTitle)
  return {
    id: row('id')[0] ?? row('number')[0],
    title,
    description: texts.filter((text) => text !== title).join('\n\n') || undefined,
    acceptanceCriteria: row('criteria'),
    ...statusNamed(statusOf(row)),
    priority: priorityOf({priority: row('priority')[0]}),
    isEpic: /^epic\s*\d*(?::|$)/i.test(row('type')[0] ?? title),
  }
}

/** A team names its own statuses, so dates and Jira's category count for more. */
function statusOf(row: Row): string | undefined {
  const [status, category, done] = [row('status')[0], row('category')[0], row('done')[0]]
  const isSet = (column: Column): boolean =>
    row(column).some((cell) => /^1$|\d[-/.]\w+[-/.]\d|\b\d{4}\b/.test(cell) || meaningOf(cell) === 'completed')
  const verdicts = [...row('status'), ...row('resolution')].map(meaningOf)
  if (isSet('cancelled') || verdicts.includes('skipped')) return 'cancelled'
  if (isSet('done')) return 'done'
  if (isSet('archived') && !verdicts.includes('completed')) return 'cancelled'
  if (verdicts.includes('deferred')) return status
  if (category && meaningOf(category)) return category
  return row('resolution').some((cell) => meaningOf(cell) === 'completed')
    ? 'done'
    : (status ?? done?.replace(/^0$/, ''))
}

/** A row names another by its key, its number or its title. */
function linked(read: readonly {row: Row; item: Item}[]): Item[] {
  const ids = new Map<string, string>()
  for (const column of ['title', 'number', 'id'] as const)
    for (const {row, item} of read) for (const name of row(column)) ids.set(name, item.id ?? item.title)
  const named = (cells: string[]): string[] =>
    cells
      .flatMap((cell) => (ids.has(cell) ? cell : cell.split(/[,;\n]/)))
      .map((name) => name.trim())
      .filter((name) => !/^(|[-–—]|none|n\/a)$/i.test(name))
      .map((name) => ids.get(name) ?? name)
  const blockers = new Map<string, string[]>()
  for (const {row, item} of read)
    for (const id of named(row('blocks'))) blockers.set(id, [...(blockers.get(id) ?? []), item.id ?? item.title])
  return read.map(({row, item}) => {
    const dependsOn = [...named(row('dependsOn')), ...(blockers.get(item.id ?? item.title) ?? [])]
    return {...item, parent: named(row('parent'))[0], dependsOn: dependsOn.length > 0 ? dependsOn : undefined}
  })
}
