import type {IssueImport} from '../model/issue-spec'
import {cli, count, someOf} from '../model/text'
import {shown} from '../project/locate'
import {type Line, toned, warningLine} from './print'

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
