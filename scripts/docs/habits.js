import {code, table} from './markdown.js'

/** One table for each loop, by the name of its region. */
export function habitTables(habitsByLoop) {
  const cells = (row) => (row.theirs ? [row.theirs.map(code).join(', '), ourWay(row)] : [row.there, row.here])
  return Object.entries(habitsByLoop).map(([loop, rows]) => [loop, table(['There', 'Here'], rows.map(cells))])
}

function ourWay({command, alone, ours, taskFile, note}) {
  const line = [command ?? alone, ours].filter(Boolean).join(' ')
  const steps = [taskFile && `import ${taskFile}`, line].filter(Boolean).map(code).join(', then ')
  return [steps, note].filter(Boolean).join('. ')
}
