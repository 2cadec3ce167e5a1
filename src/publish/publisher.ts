import {info, type Listener, type RunEvent, urgentWarning, warning} from '../model/events'
import {messageOf, Problem, unlessFails} from '../model/problem'
import type {RunEnd} from '../model/run-end'
import {selectedTasks} from '../model/schedule'
import {shellWord} from '../model/text'
import {notePush} from '../project/failed-push'
import {type Project, trustedFiles} from '../project/locate'
import {PlanStore} from '../project/plan-store'
import type {ExecContext} from '../sandbox/exec-context'
import {Git} from '../system/git'
import type {BranchWatch} from '../workspace/unchecked/branch-watch'
import type {Workspace} from '../workspace/workspace'
import {GitHub, Unreachable} from './github'
import {PullRequest} from './pull-request'
import {loopText, type PullRequestText, pullRequestText} from './pull-request-text'
import {type Destination, destinationOf, push, requireRemotes} from './remote'
import {replyInThreads} from './thread-replies'

export interface PublishOptions {
  push?: boolean
  pr?: boolean
  commit: boolean
  spec?: string
  sync?: string
  importLabel?: string
  scheduled?: boolean
  /** A `loop` has this request in place of a plan. */
  loop?: {id: string; title: string}
}

/** Refuses, before anything starts, a branch that could not be pushed or proposed. Undefined if neither is asked for. */
export async function connectPublisher(
  run: ExecContext,
  {project, branch, watch}: Workspace,
  options: PublishOptions,
): Promise<Publisher | undefined> {
  if (!options.push && !options.pr) return undefined
  const flag = options.pr ? '--pr' : '--push'
  const {repository} = run.project
  if (!options.commit)
    throw new Problem(`With --no-commit there is nothing for ${flag} to push.`, 'Leave one of them out.')
  if (!repository)
    throw new Problem(`${flag} needs a git repository.`, `Run \`git init\` and add a remote, or leave ${flag} out.`)
  const git = new Git(repository.root, run.env)
  const remotes = await requireRemotes(git)
  const waitOut = (error: unknown): undefined => {
    if (!(error instanceof Unreachable && isNightly(options))) throw error
    run.emit(warning(`${error.message} The run goes on, and pushes once GitHub answers.`))
  }
  const github = options.pr ? await GitHub.connect(run).catch(waitOut) : undefined
  if (!branch || !watch)
    throw new Problem(`${flag} needs a branch, and HEAD is on none.`, 'Name one with --branch NAME.')
  const destination = await destinationOf(git, remotes, branch)
  const pullRequest = github && (await PullRequest.of(github, git, destination))
  return new Publisher(run, project, watch, destination, pullRequest, options)
}

/** Such a run is started unseen, whether or not there is work and a network. */
function isNightly({scheduled = false, sync, importLabel}: PublishOptions): boolean {
  return scheduled || sync !== undefined || importLabel !== undefined
}

const retryMs = 120_000

/** Keeps the remote branch and its pull request up to date, one update at a time and without holding up the build. */
export class Publisher implements Listener {
  /** A commit and not the branch, which may hold commits that the gates have not seen. */
  private wanted?: string
  private pushed?: string
  private url?: string
  private lastWarning?: string
  private queue: Promise<void> = Promise.resolve()
  private isQueued = false
  private isOver = false
  private hasFinishedTask = false
  private hasNothingToPropose = false
  private retry?: NodeJS.Timeout

  constructor(
    private readonly run: ExecContext,
    /** Where the plan is. */
    private readonly project: Project,
    private readonly watch: BranchWatch,
    private readonly destination: Destination,
    private pullRequest: PullRequest | undefined,
    private readonly options: PublishOptions,
  ) {}

  onEvent(event: RunEvent): void {
    this.hasFinishedTask ||= event.type === 'task-done'
    if (event.type === 'task-done') this.update(this.watch.checked)
    if (['task-blocked', 'task-failed', 'task-replanned'].includes(event.type)) this.update()
  }

  private update(commit?: string): void {
    this.wanted = commit || this.wanted
    if (this.isQueued) return
    this.isQueued = true
    this.queue = this.queue.then(async () => {
      this.isQueued = false
      if (this.isOver) return
      clearTimeout(this.retry)
      const failure = await this.publish()
      if (!failure || this.run.processLimits.stop?.aborted) return
      if (failure !== this.lastWarning) this.run.emit(warning(`${failure} It will be tried again.`))
      this.lastWarning = failure
      this.retry = setTimeout(() => this.update(), retryMs).unref()
    })
  }

  /** `end` is missing after a fault, when git may not answer. */
  async finish(end: RunEnd | undefined): Promise<void> {
    const {commit, isTip = true} = end ? await this.watch.pushable() : {}
    this.isOver = true
    await this.queue
    clearTimeout(this.retry)
    if (end) this.wanted = commit
    const failure = await this.publish()
    const {remote, branch} = this.destination
    const isPushed = this.pushed === this.wanted
    const upTo = isTip ? '' : ` up to ${commit?.slice(0, 7)}`
    if (this.pushed && isPushed) this.run.emit(info(`Pushed ${branch}${upTo} to ${remote}.`))
    if (!isTip)
      this.run.emit(warning(`The newest commits of ${branch} are not pushed: the gates have not passed on them.`))
    const byHand = `git push ${shellWord(remote)} ${shellWord(isTip ? branch : `${commit}:refs/heads/${branch}`)}`
    const nextStep = isPushed ? 'Run the same command again to retry.' : `Once that is mended, run \`${byHand}\`.`
    const noPullRequest = `No pull request was opened: ${branch} has no commit that ${this.pullRequest?.base} lacks.`
    if (failure) this.run.emit(urgentWarning(`${failure} ${nextStep}`))
    else if (this.pullRequest && this.pushed && !this.url && !this.hasNothingToPropose)
      this.run.emit(urgentWarning(noPullRequest))
  }

  /** The command names the commit, since the branch may move on to some that the gates have not seen. */
  private noteFailure(commit: string, message: string): void {
    const {remote, branch} = this.destination
    const command = `git push ${shellWord(remote)} ${shellWord(`${commit.slice(0, 12)}:refs/heads/${branch}`)}`
    notePush(this.run.project, {remote, branch, commit, message, command})
  }

  /** Returns what went wrong, and never throws. */
  private async publish(): Promise<string | undefined> {
    const failures = [await this.pushAndPropose(), await this.reply()]
    return failures.filter(Boolean).join(' ') || undefined
  }

  private async reply(): Promise<string | undefined> {
    const {run, destination, pushed} = this
    try {
      if (pushed && !this.options.loop)
        await replyInThreads(run, new PlanStore(trustedFiles(this.project)).plan, destination.branch, pushed)
      return undefined
    } catch (error) {
      return `Could not reply in a review thread: ${messageOf(error).replace(/\.$/, '')}.`
    }
  }

  /** After a squash, the branch has commits of its own and no work. */
  private async isSameAs(base: string, commit: string): Promise<boolean> {
    const {git, home} = this.watch.checkout
    const theirs = await git.resolve(`refs/remotes/${this.destination.remote}/${base}`)
    return theirs !== undefined && (await git.pathsBetween(theirs, commit)).every((path) => path.startsWith(home))
  }

  private text(): PullRequestText {
    const {loop, spec} = this.options
    if (loop) return loopText(loop, this.hasFinishedTask)
    return pullRequestText(selectedTasks(new PlanStore(trustedFiles(this.project)).plan, {spec}), this.run.redact)
  }

  private async pushAndPropose(): Promise<string | undefined> {
    const {run, destination, wanted, options} = this
    const {git} = this.watch.checkout
    if (!wanted) return undefined
    try {
      // Before any push, since only GitHub can tell whether this is the default branch.
      if (options.pr) this.pullRequest ??= await PullRequest.of(await GitHub.connect(run), git, destination)
      const {pullRequest} = this
      if (wanted !== this.pushed) {
        const {ok, reason} = await push(run, destination, wanted)
        if (!ok) throw new Error(reason)
        this.pushed = wanted
        notePush(run.project, null)
      }
      if (!pullRequest) return undefined
      this.hasNothingToPropose = isNightly(options) && (await this.isSameAs(pullRequest.base, wanted))
      const url = await pullRequest.propose(this.text(), !this.hasNothingToPropose)
      if (url && url !== this.url) run.emit({type: 'pull-request', url})
      this.url = url
      return undefined
    } catch (error) {
      const step =
        wanted === this.pushed
          ? 'open or update the pull request'
          : `push ${destination.branch} to ${destination.remote}`
      const message = run.redact(`Could not ${step}: ${messageOf(error).replace(/\.$/, '')}.`)
      if (wanted !== this.pushed) unlessFails(() => this.noteFailure(wanted, message))
      return message
    }
  }
}
