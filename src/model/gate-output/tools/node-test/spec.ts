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
  const unlisted = new Set<string>()
  for (const [at, line] of lines.entries()) {
    const [, indent = '', mark, title = ''] = /^( {0,100})([▶✖✔]) (.*)$/.exec(line) ?? []
    if (!mark || /ms\) # /.test(title)) continue
    const name = title.replace(/ \([\d.]{1,30}ms\)$/, '')
    const depth = indent.length / 2
    const location = /^test at (.*)$/.exec(lines[at - 1] ?? '')?.[1]
    if (mark === '✖' && location) {
      const groups = groupsOf.get(title) ?? []
      failed.push(failedTest(location, [...groups.map((group) => group.name), name]))
      for (const group of groups) failedGroups.add(group)
      unlisted.delete(title)
    } else if (mark === '▶' && name === title) {
      open.splice(depth, open.length, {name})
    } else if (depth <= open.length && name !== title) {
      const endsGroup = open.splice(depth)[0]?.name === name
      groupsOf.set(title, [...open])
      if (mark === '✖' && !endsGroup) unlisted.add(title)
    }
  }
  // The count includes tests that failed through a subtest, and the list does not.
  if (unlisted.size > 0 || totals.failed > failed.length + failedGroups.size) return 'unreadable'
  return {failed, ran: totals.passed + totals.failed}
}
