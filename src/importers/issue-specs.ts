import {join} from 'node:path'
import {type IssueImport, isTrustedAuthor, specIdOfIssue} from '../model/issue-spec'
import {oneLine, printable} from '../model/text'
import type {Project} from '../project/locate'
import {PlanStore} from '../project/plan-store'
import {hashOf, specsFolder} from '../project/specs'
import {readUserFile} from '../project/user-file'
import {writeWhole} from '../system/files'
import type {Issue} from './github-issues'

/** Writes one spec for each issue, for `plan` to turn into tasks. */
export function writeIssueSpecs(
  project: Project,
  issues: readonly Issue[],
  {anyAuthor, dryRun}: {anyAuthor: boolean; dryRun: boolean},
): IssueImport {
  const folder = specsFolder(project)
  const {archived = []} = new PlanStore(project).plan
  const result: IssueImport = {dryRun, specs: [], leftOut: []}
  for (const issue of issues) {
    const {number} = issue
    if (!anyAuthor && !isTrustedAuthor(issue.author_association)) {
      result.leftOut.push(number)
      continue
    }
    const path = join(folder, `${specIdOfIssue(number)}.md`)
    // An issue stays open until its commit is pushed, which may be after its spec was archived.
    const wasBuilt = archived.some(({sourceHash}) => sourceHash === hashOf(specText(issue)))
    const change = wasBuilt ? 'unchanged' : changeOf(readUserFile(path), issue)
    if (!dryRun && (change === 'added' || change === 'updated')) writeWhole(path, specText(issue))
    result.specs.push({number, title: oneLine(issue.title), path, change})
  }
  return result
}

function changeOf(existing: string | undefined, issue: Issue): IssueImport['specs'][number]['change'] {
  if (existing === undefined) return 'added'
  if (!existing.startsWith(originOf(issue))) return 'taken'
  return printable(existing) === specText(issue) ? 'unchanged' : 'updated'
}

function originOf(issue: Issue): string {
  return `<!-- Imported from ${issue.html_url} -->`
}

/** No dates or labels: a spec that changes is planned again. */
function specText(issue: Issue): string {
  const parts = [originOf(issue), `# ${oneLine(issue.title)}`, printable(issue.body ?? '').trim()]
  return `${parts.filter(Boolean).join('\n\n')}\n`
}
