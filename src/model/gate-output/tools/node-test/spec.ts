import {type FailedTest, failedTest, type NodeRun, totalsOf} from './run'

interface Group {
  name: string
}

/** The tree gives a test's suites, and the closing list its file. Its name and duration stand in both. */
export function readSpec(lines: readonly string[]): NodeRun | 'unreadable' | undefined {
  const totals = totalsOf(lines, 'ℹ')
  if (totals.runs === 0) return undefined
  const failed: FailedTest[] = []
  const open: Group[] = []
  const groupsOf = new Map<string, Group[]>()
  const failedGroups = new Set<Group>()
  let location: string | undefined
  for (const line of lines) {
    const [, indent = '', mark, title = ''] = /^( {0,100})([▶✖✔]) (.*)$/.exec(line) ?? []
    const name = title.replace(/ \([\d.]{1,30}ms\)$/, '')
    const depth = indent.length / 2
    if (mark === '✖' && location !== undefined) {
      const groups = groupsOf.get(title) ?? []
      if (!/ms\) # /.test(title)) failed.push(failedTest(location, [...groups.map((group) => group.name), name]))
      for (const group of groups) failedGroups.add(group)
    } else if (mark === '▶' && name === title) open.splice(depth, open.length, {name})
    else if (mark && !groupsOf.has(title)) groupsOf.set(title, open.slice(0, depth))
    if (!line.startsWith('test at ')) location = mark || line === '' ? undefined : location
    else location = line.slice('test at '.length)
  }
  // The count includes tests that failed through a subtest, and the list does not.
  if (totals.failed > failed.length + failedGroups.size) return 'unreadable'
  return {failed, ran: totals.passed + totals.failed}
}
