const places = {start: 'start commit', last: 'original last commit', result: 'our result'}
const quoted = (commands) => commands.map((command) => `\`${command}\``).join(', ')
const section = (title, lines) => (lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [])

export function reportLines(report) {
  const {source, start, last, flags, setup, gates, checks, problems, kept} = report
  return [
    `${source}, ${start.slice(0, 7)}..${last.slice(0, 7)}, ${['build', ...flags].join(' ')}`,
    `Setup: ${setup || 'none'}`,
    `Gates: ${quoted(gates) || 'none'}`,
    ...section('Checks, each time on a fresh checkout', checkLines(checks)),
    ...(report.build ? buildLines(report) : []),
    ...section('Problems', problems),
    ...(report.build && problems.length === 0 ? ["The repository's own checks say what they said before."] : []),
    ...(kept ? ['', `The scratch folder stays: ${kept}`] : []),
  ]
}

function checkLines(checks) {
  return checks.start.map(({command, durationMs}, index) => {
    const verdicts = Object.entries(checks).map(([place, round]) => {
      return `${places[place]} ${round[index].passed ? 'green' : 'red'}`
    })
    return `${command} (${(durationMs / 1000).toFixed(1)} s): ${verdicts.join(', ')}`
  })
}

function buildLines({tasks, landed, tries, warnings, differing, uncommitted, build}) {
  const flags = tasks.flatMap((task) => task.flags)
  return [
    ...section('Tasks', tasks.flatMap(taskLines)),
    ...section('Warnings', warnings),
    ...section('Files that differ from the original last commit', differing),
    ...section('Left uncommitted', uncommitted),
    '',
    `build exited with ${build.exitCode}: ${build.message}`,
    `Landed: ${landed} of ${tasks.length}. Tries paid: ${tries}. Flags raised: ${flags.length}.`,
  ]
}

function taskLines({id, title, dependsOn, commit, tries, flags, reasons, waitsFor, originalBreaks}) {
  const blame = originalBreaks?.length ? `adds a failure to ${quoted(originalBreaks)}` : 'adds no failure'
  const details = [
    ...(waitsFor.length > 0 ? [`It waits for ${waitsFor.join(', ')}.`] : []),
    ...new Set(reasons),
    ...(originalBreaks ? [`The original commit ${blame}.`] : []),
    ...flags.map((flag) => `Flag: ${flag}`),
  ]
  const needs = dependsOn.length > 0 ? ` (needs ${dependsOn.join(', ')})` : ''
  const state = `${commit ? 'landed' : 'not landed'}, ${tries} ${tries === 1 ? 'try' : 'tries'}`
  return [`${id} ${state}: ${title}${needs}`, ...details.map((line) => `  ${line}`)]
}
