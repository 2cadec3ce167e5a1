import type {ImportReport, SourceReport} from '../model/import-report'
import type {IssueImport} from '../model/issue-spec'
import type {PullRequestImport} from '../model/pull-request-import'
import {cli, count, shellWord, someOf} from '../model/text'
import {shown} from '../project/locate'
import {type Line, toned, warningLine} from './print'

export function importLines({dryRun, sources}: ImportReport): Line[] {
  const lines = sources.flatMap((source) => sourceLines(source, dryRun))
  if (dryRun) return [...lines, 'This was a dry run, and nothing was written.']
  const open = sources.filter(({counts}) => counts.pending + counts.inProgress > 0)
  const branch = open.find((source) => source.branch)?.branch
  if (sources.some(({format, changed, counts}) => !format && (changed || counts.total === 0)))
    lines.push(`Next: ${cli} plan`)
  else if (open.length > 0) lines.push(`Next: ${cli} build${branch ? ` --branch ${shellWord(branch)}` : ''}`)
  return lines
}

export function sourceLines(source: SourceReport, dryRun: boolean): Line[] {
  const {from, format, specFile, counts, changed} = source
  const copied = dryRun ? 'It would be copied to' : 'Copied to'
  const tally = `${counts.completed} done${counts.skipped > 0 ? `, ${counts.skipped} skipped` : ''}`
  const open = counts.total - counts.completed - counts.skipped
  const changes = changed ? `${source.added} added, ${source.updated} updated, ${source.removed} removed` : 'no change'
  const found = format
    ? [
        `${format} with ${count(counts.total, 'task')}: ${open > 0 ? `${open} open, ${tally}` : 'all done already'}.`,
        `Spec "${source.spec}" (${specFile}): ${changes}.`,
      ]
    : ['no tasks recognised.', `${changed ? copied : 'It is already in'} ${specFile}, for \`plan\` to make tasks of.`]
  return [
    [toned('strong', from), `: ${found[0]}`],
    `  ${found[1]}`,
    ...(source.qualityLevel ? [`  Quality level: ${source.qualityLevel}`] : []),
    ...source.gates.map(({command, active}) =>
      active
        ? `  Gate that build will run: ${command}`
        : `  Gate not taken, as the project sets its own "qualityGates": ${command}`,
    ),
  ]
}

export function issueLines({dryRun, specs, leftOut}: IssueImport): Line[] {
  const lines = specs.map(({number, title, path, change}): Line => {
    if (change !== 'taken') return [`${change.padEnd(9)} #${number} ${title} `, toned('faint', shown(path))]
    return warningLine(`${shown(path)} did not come from #${number} and is kept. Rename it to import that issue.`)
  })
  if (leftOut.length > 0) {
    const which = `${count(leftOut.length, 'issue')} (${someOf(leftOut.map((number) => `#${number}`))})`
    lines.push(
      `Left out ${which}: not by an owner, member or collaborator.`,
      'Read them first. Then --any-author takes them too.',
    )
  }
  if (lines.length === 0) return ['Found no open issues.']
  if (dryRun) return [...lines, 'Dry run: nothing was written.']
  const isPlanDue = specs.some(({change}) => change === 'added' || change === 'updated')
  return isPlanDue ? [...lines, `Next: \`${cli} plan\` turns the specs into tasks.`] : lines
}

export function pullRequestLines({dryRun, number, branch, tasks, leftOut, next}: PullRequestImport): Line[] {
  const found = tasks.length > 0 ? 'has this feedback:' : 'has no unresolved thread or failed check to take.'
  const lines: Line[] = [`Pull request #${number}, from ${branch}, ${found}`]
  for (const {change, taskId, title, url} of tasks) {
    lines.push([`${change.padEnd(9)} ${title} `, toned('faint', taskId)])
    if (change === 'continued')
      lines.push(`  There are new comments in ${url}. To act on them: \`${cli} task redo ${taskId} TEXT\`.`)
  }
  if (leftOut.length > 0) {
    lines.push(
      `Left out ${count(leftOut.length, 'comment')}, not by an owner, member or collaborator: ${someOf(leftOut)}`,
      'Read them first. --any-author takes them too, in a thread that has no task yet.',
    )
  }
  if (dryRun) return [...lines, 'Dry run: nothing was written.']
  return next ? [...lines, `Next: \`${next}\` builds the tasks, pushes them and replies in the threads.`] : lines
}
