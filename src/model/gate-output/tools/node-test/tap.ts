import {type FailedTest, failedTest, type NodeRun, totalsOf} from './run'

export function readTap(lines: readonly string[]): NodeRun | 'unreadable' | undefined {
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
