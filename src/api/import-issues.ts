import {join} from 'node:path'
import {type Issue, openIssues} from '../importers/github-issues'
import {type IssueImport, specIdOfIssue} from '../model/issue-spec'
import {oneLine, printable} from '../model/text'
import type {Project} from '../project/locate'
import {refuseDuringRun} from '../project/lock'
import {PlanStore} from '../project/plan-store'
import {hashOf, specsFolder} from '../project/specs'
import {readText, writeWhole} from '../system/files'

interface Options {
  labels: readonly string[]
  anyAuthor: boolean
  dryRun: boolean
}

// An issue's text becomes instructions for an agent that may run anything.
const trusted = new Set(['OWNER', 'MEMBER', 'COLLABORATOR'])

/** Writes one spec for each open issue, for `plan` to turn into tasks. */
export async function importIssues(project: Project, {labels, anyAuthor, dryRun}: Options): Promise<IssueImport> {
  if (!dryRun) refuseDuringRun(project)
  const folder = specsFolder(project)
  const {archived = []} = new PlanStore(project).plan
  const result: IssueImport = {dryRun, specs: [], leftOut: []}
  for (const issue of await openIssues(project.dir, labels)) {
    const {number} = issue
    if (!anyAuthor && !trusted.has(issue.author_association ?? '')) {
      result.leftOut.push(number)
      continue
    }
    const path = join(folder, `${specIdOfIssue(number)}.md`)
    // An issue stays open until its commit is pushed, which may be after its spec was archived.
    const wasBuilt = archived.some(({sourceHash}) => sourceHash === hashOf(specText(issue)))
    const change = wasBuilt ? 'unchanged' : changeOf(readText(path), issue)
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
