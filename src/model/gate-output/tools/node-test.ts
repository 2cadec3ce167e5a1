import {missedCoverage, outsideTests, type Reading, type Tool} from '../tool'

export const nodeTest: Tool = {
  name: 'node:test',
  command: /(?:^|[ /])(?:(?:node|tsx) (?:\S+ ){0,20}(?:--test|\S*test\S{0,200}\.[cm]?[jt]s)|borp)(?: |$)/,
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const [tap, spec] = [readTap(lines), readSpec(lines)]
    if (tap === 'unreadable' || spec === 'unreadable') return 'unreadable'
    const runs: NodeRun[] = [tap, spec].flatMap((run) => run ?? [])
    if (runs.length === 0) return undefined
    const coverage = lines.flatMap((line) => /^[#ℹ] Error: [\d.]+% (\w+) coverage does not meet/.exec(line)?.[1] ?? [])
    const failed = runs.flatMap((run) => run.failed)
    return {
      failures: [...failed.map(nameOf), ...coverage.map(missedCoverage)],
      // Node counts a file that crashed as a test.
      ran: runs.reduce((sum, run) => sum + run.ran, 0) - failed.filter((test) => test.isFile).length,
    }
  },
}

interface FailedTest {
  file: string
  /** The names of its suites, then its own. */
  path: string[]
  isFile: boolean
}

interface NodeRun {
  failed: FailedTest[]
  ran: number
}

function failedTest(location: string, path: string[]): FailedTest {
  const file = location.replace(/:\d{1,9}:\d{1,9}$/, '').replace(/^file:\/\//, '')
  const [name = ''] = path
  return {
    file,
    path,
    isFile: location.endsWith(':1:1') && (file.endsWith(`/${name}`) || `/${name}`.endsWith(`/${file}`)),
  }
}

function nameOf({file, path, isFile}: FailedTest): string {
  return isFile ? outsideTests(file) : [file, ...path].filter(Boolean).join(' > ')
}

/** The closing lines of every run, added up. Each starts with `mark`. */
function totalsOf(lines: readonly string[], mark: string): {runs: number; passed: number; failed: number} {
  const totals = {runs: 0, passed: 0, failed: 0}
  const sums = new Map<string, number>()
  for (const line of lines) {
    const [, key, amount] = (line[0] === mark && /^. (pass|fail|cancelled|duration_ms) ([\d.]+)$/.exec(line)) || []
    if (key) sums.set(key, Number(amount))
    if (key !== 'duration_ms' || sums.size < 4) continue
    totals.runs += 1
    totals.passed += sums.get('pass') ?? 0
    totals.failed += (sums.get('fail') ?? 0) + (sums.get('cancelled') ?? 0)
    sums.clear()
  }
  return totals
}

function readTap(lines: readonly string[]): NodeRun | 'unreadable' | undefined {
  const totals = totalsOf(lines, '#')
  const started = lines.filter((line) => line === 'TAP version 13').length
  if (started > totals.runs) return 'unreadable'
  if (totals.runs === 0) return undefined
  const failed: FailedTest[] = []
  const path: string[] = []
  let counted = 0
  for (let at = 0; at < lines.length; at += 1) {
    const [, indent = '', kind, title = ''] =
      /^( {0,200})(# Subtest:|(?:not )?ok \d+ -) (.*)$/.exec(lines[at] ?? '') ?? []
    if (!kind) continue
    const name = title.replace(/\\([\\#])/g, '$1')
    path.splice(indent.length / 4, path.length, name)
    if (kind === '# Subtest:') continue
    const details = detailsAfter(lines, at, `${indent}  `)
    at = details.end
    if (kind.startsWith('ok') || / # (?:TODO|SKIP)/.test(title)) continue
    if (details.fields.get('type') !== 'suite') counted += 1
    if (details.fields.get('failureType') === 'subtestsFailed') continue
    failed.push(failedTest(details.fields.get('location') ?? '', [...path]))
  }
  return counted === totals.failed ? {failed, ran: totals.passed + totals.failed} : 'unreadable'
}

/** The YAML block after a result. An error's text in it may look like a result. */
function detailsAfter(
  lines: readonly string[],
  at: number,
  indent: string,
): {fields: Map<string, string>; end: number} {
  const fields = new Map<string, string>()
  if (lines[at + 1] !== `${indent}---`) return {fields, end: at}
  let end = at + 2
  for (; end < lines.length && lines[end] !== `${indent}...`; end += 1) {
    const [, key, value = ''] =
      /^(type|location|failureType): ['"`](.*)['"`]$/.exec(lines[end]?.slice(indent.length) ?? '') ?? []
    if (key && !fields.has(key)) fields.set(key, value.replaceAll('\\\\', '\\'))
  }
  return {fields, end}
}

interface Group {
  name: string
}

/** The tree gives a test's suites, and the closing list its file. Its name and duration stand in both. */
function readSpec(lines: readonly string[]): NodeRun | 'unreadable' | undefined {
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
