import {openIssues} from '../importers/github-issues'
import {writeIssueSpecs} from '../importers/issue-specs'
import type {BuildOptions} from '../loops/build/scope'
import {issueNews, specIdOfIssue} from '../model/issue-spec'
import {Problem} from '../model/problem'
import {count, someOf} from '../model/text'
import type {Project} from '../project/locate'
import {planAt, workPrefix} from '../project/work-branches'
import {childEnvironment} from '../system/child-environment'
import {Git} from '../system/git'
import {pathFrom} from '../system/platform/paths'
import {mergeTrees, type Repo} from '../workspace/sync/merge-trees'
import {requireIntakeCanWork} from './intake'
import {locateBranch} from './sync-source'

/** Says what `--sync` and `--import-label` would do. It fetches nothing, and changes no branch and no file. */
export async function previewIntake(project: Project, options: BuildOptions): Promise<string[]> {
  const {sync, importLabel} = options
  if (sync === undefined && importLabel === undefined) return []
  requireIntakeCanWork(project, options)
  const root = project.repository?.root ?? project.dir
  const repo = {git: new Git(root, childEnvironment()), home: `${pathFrom(root, project.home)}/`}
  const start = await startOf(repo.git, options)
  return [
    ...(sync === undefined ? [] : [await syncNews(repo, start, sync)]),
    ...(importLabel === undefined ? [] : await importNews(project, start, importLabel)),
  ]
}

/** The commit that the run would begin on. */
async function startOf(git: Git, {branch, worktree}: BuildOptions): Promise<string> {
  const name = branch ?? (worktree && workPrefix + ((await git.ask(['branch', '--show-current'])) || 'detached'))
  const tip = name && (await git.resolve(`refs/heads/${name}`))
  return tip && !(name.startsWith(workPrefix) && (await git.isAncestor(tip, 'HEAD'))) ? tip : 'HEAD'
}

async function syncNews(repo: Repo, start: string, branch: string): Promise<string> {
  const {git} = repo
  const {ref, from} = await locateBranch(git, branch)
  const commit = await git.resolve(ref)
  const what = `Would ${from ? 'fetch and merge' : 'merge'} ${branch}.`
  if (!commit) return `${what} It has never been fetched.`
  const opening = `${what} ${from ? 'As last fetched, it' : 'It'} has`
  const news = Number(await git.run(['rev-list', '--count', `${start}..${commit}`, '--']))
  if (news === 0) return `${opening} nothing new.`
  const {conflicts} = await mergeTrees(repo, start, {branch, commit})
  const outlook =
    conflicts.length > 0
      ? `The first task would resolve the conflicts in ${someOf(conflicts)}.`
      : 'The merge has no conflicts, and would land if the gates pass.'
  return `${opening} ${count(news, 'new commit')}. ${outlook}`
}

async function importNews(project: Project, start: string, label: string): Promise<string[]> {
  try {
    const found = writeIssueSpecs(project, await openIssues(project.dir, [label]), {anyAuthor: false, dryRun: true})
    const planned = new Set(planAt(project, start)?.specs.map(({id}) => id))
    const specs = found.specs.filter(({number, change}) => change !== 'added' || !planned.has(specIdOfIssue(number)))
    return issueNews({...found, specs}, label)
  } catch (error) {
    if (!(error instanceof Problem)) throw error
    return [`Would import no issues. ${error.message} ${error.nextStep}`]
  }
}
