import {type OpenPullRequest, pullRequestNumbered, pullRequestOf} from '../importers/find-pull-request'
import {GitHubReader} from '../importers/github-reader'
import {checkItems, threadItems} from '../importers/pull-request-feedback'
import type {Plan} from '../model/plan'
import {Problem} from '../model/problem'
import type {PullRequestImport} from '../model/pull-request-import'
import {cli, redactDeep, redactor, shellWord} from '../model/text'
import {loadConfig} from '../project/config'
import {type Project, trustedFiles} from '../project/locate'
import {activeRun} from '../project/lock'
import {PlanStore} from '../project/plan-store'
import {readRecoveryRecord} from '../project/recovery-record'
import {isLocal, planAt, unmergedBranches} from '../project/work-branches'
import {destinationOf, requireRemotes} from '../publish/remote'
import {childEnvironment} from '../system/child-environment'
import {Git} from '../system/git'
import {gitOutput} from '../system/repository'
import {steer, type Warn} from './steer'

interface Options {
  anyAuthor: boolean
  dryRun: boolean
  warn: Warn
}

/** A branch whose plan a request can reach from here. */
interface Target {
  branch: string
  builtBy: 'run' | 'checkout' | 'worktree'
}

const purpose = {
  action: 'read the pull request',
  entry: 'answer of GitHub',
  nextStep: '`gh pr list` shows the open ones.',
}

/** Adds a task for each unresolved review thread and each failed check that has had none. */
export async function importPullRequest(
  project: Project,
  asked: number | undefined,
  {anyAuthor, dryRun, warn}: Options,
): Promise<PullRequestImport> {
  if (!project.repository) throw new Problem('--pr needs a git repository.', 'Run it in a clone of the repository.')
  const git = new Git(project.repository.root, childEnvironment())
  const remotes = await requireRemotes(git)
  const github = await GitHubReader.connect(project.dir, purpose)
  const targets = targetsIn(project)
  const heads = await Promise.all(targets.map(({branch}) => destinationOf(git, remotes, branch)))
  const pull = await (asked ? pullRequestNumbered(github, asked) : pullRequestOf(github, heads))
  const target = targetOf(pull, targets, github.repository.defaultBranch)

  const plan = planOf(project, target)
  const threads = await threadItems(github, pull, plan, anyAuthor)
  const redact = redactor(loadConfig(trustedFiles(project)).secrets)
  const items = redactDeep([...threads.items, ...(await checkItems(github, pull, plan))], redact)
  const tasks = items.flatMap(({taskId: id, title, description}) => (description ? {id, title, description} : []))
  const {number, html_url: url} = pull
  const isWritten = !dryRun && tasks.length > 0
  if (isWritten) {
    const branch = target.builtBy === 'worktree' && !isLocal(project) ? target.branch : undefined
    await steer(
      {type: 'import', spec: `pr-${number}`, specName: `Review of pull request ${number}`, branch, tasks},
      warn,
    )
  }
  return {
    dryRun,
    number,
    url,
    branch: target.branch,
    tasks: items.map(({description: _, ...item}) => item),
    leftOut: threads.leftOut,
    next: isWritten ? buildCommand(target) : undefined,
  }
}

function targetsIn(project: Project): Target[] {
  const current = gitOutput(project.dir, ['branch', '--show-current']).trim()
  if (activeRun(project)) {
    const site = readRecoveryRecord(project)?.worktrees?.find(({role}) => role === 'site')
    const branch = site?.branch ?? current
    return branch ? [{branch, builtBy: 'run'}] : []
  }
  const built = unmergedBranches(project).toReversed()
  const targets: Target[] = built.map((branch) => ({branch, builtBy: 'worktree'}))
  return current ? [{branch: current, builtBy: 'checkout'}, ...targets] : targets
}

function targetOf({number, head}: OpenPullRequest, targets: readonly Target[], defaultBranch?: string): Target {
  // A fork's `main` is not the one that is checked out here.
  const target = head.ref === defaultBranch ? undefined : targets.find(({branch}) => branch === head.ref)
  if (target) return target
  const from = `Pull request #${number} comes from ${head.label}`
  const running = targets.find(({builtBy}) => builtBy === 'run')
  if (running) throw new Problem(`${from}, and the run builds ${running.branch}.`, 'Import it once the run has ended.')
  throw new Problem(`${from}, which is not checked out.`, `Run \`gh pr checkout ${number}\`, then import again.`)
}

function planOf(project: Project, {branch, builtBy}: Target): Plan {
  const {plan} = new PlanStore(trustedFiles(project))
  return (builtBy === 'worktree' && !isLocal(project) && planAt(project, `refs/heads/${branch}`)) || plan
}

function buildCommand({branch, builtBy}: Target): string | undefined {
  if (builtBy === 'run') return undefined
  return `${cli} build ${builtBy === 'worktree' ? `--worktree --branch ${shellWord(branch)} ` : ''}--push`
}
