import type {Outcome} from '../../model/outcome'
import {Problem} from '../../model/problem'
import {exitCodes} from '../../model/run-end'
import type {Checkout} from '../checkout'
import {commitTask} from '../commit/commit-task'
import {noteMoving} from '../dependencies'
import type {Tip} from '../tree/restore-branch'
import type {Landed, Landing} from '../workspace'

/** A worker's finished work: the tip's tree with `files` changed. */
export interface Candidate {
  taskId: string
  nonce: string
  tree: string
  files: readonly string[]
}

/** Lands workers' tasks one at a time in the run's own checkout, where its hooks and its plan are. */
export class MergeQueue {
  /** How the refs stood when we last knew the tip. */
  private refs?: string
  private last: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly main: Checkout,
    private readonly tip: Tip,
  ) {}

  /** No other task moves the branch until `land` returns. */
  turn<Result>(land: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(land)
    this.last = result.catch(() => {})
    return result
  }

  /** Commits exactly the candidate's tree, with our files. The user's edits in the checkout stay out of it. */
  async commit(
    {taskId, nonce, tree, files}: Candidate,
    landing: Landing,
    recheckTree: (tree: string, mended: readonly string[]) => Promise<Outcome>,
  ): Promise<Landed | Outcome> {
    const {main, tip} = this
    main.mark({...tip, phase: 'unsettled', saved: tree, task: {id: taskId, nonce, resumed: false, agentCommits: []}})
    noteMoving(main, files)
    const inTheWay = await this.switchTree(tip.base, tree)
    if (inTheWay) {
      main.mark({...tip, phase: 'idle'})
      throw new Problem(
        `${taskId} cannot land in the checkout: ${inTheWay}`,
        'Commit or undo your changes there, then run the command again.',
        exitCodes.fault,
      )
    }
    const paths = new Set(files)
    const usersPaths = new Set<string>()
    const look: Parameters<typeof commitTask>[1]['look'] = async () => {
      const {changes} = await main.status()
      for (const {path} of changes) if (!paths.has(path)) usersPaths.add(path)
      // A submodule's files here lag behind its entry in the index, which is the one to commit.
      const exact = changes.map((change) => (paths.has(change.path) ? {...change, unstaged: false} : change))
      return {changes: exact, work: exact.filter(({path}) => paths.has(path))}
    }
    const recheck = async (mended: readonly string[]): Promise<Outcome> =>
      recheckTree(await main.git.run(['write-tree']), mended)
    const result = await commitTask(main, {tip, nonce, landing, look, recheck})
    if ('commit' in result) {
      this.refs = main.refsStamp(tip.branch)
      return result
    }
    // A hook may have rewritten the task's files, and our own must not be taken back with them.
    const staged = main
      .work((await main.status()).changes)
      .flatMap(({path, staged}) => (staged && !usersPaths.has(path) ? path : []))
    await main.git.run(['reset', '--quiet'])
    await main.git.stage([...new Set([...files, ...staged])])
    noteMoving(main, files)
    await main.git.run(['read-tree', '-m', '-u', await main.git.run(['write-tree']), tip.base])
    main.mark({...tip, phase: 'idle'})
    return result
  }

  /** No agent works in this checkout, so whatever has moved its branch was the user. */
  async currentTip(): Promise<string> {
    const refs = this.main.refsStamp(this.tip.branch)
    if (refs === this.refs) return this.tip.base
    const [head = '', ref] = (await this.main.git.run(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'])).split(
      '\n',
    )
    if (ref !== `refs/heads/${this.tip.branch}`) {
      const nextStep = `Go back with \`git switch ${this.tip.branch}\`, then run the command again. With --worktree your checkout is free.`
      throw new Problem(`The checkout has left ${this.tip.branch}, so no task can land.`, nextStep, exitCodes.fault)
    }
    this.refs = refs
    this.tip.base = head
    return head
  }

  /** Returns git's complaint if a changed file is in the way. */
  private async switchTree(from: string, to: string): Promise<string | undefined> {
    const {git} = this.main
    const args = ['read-tree', '-m', '-u', from, to]
    if ((await git.attempt(args)).ok) return undefined
    // It also refuses files that were only touched.
    await git.ask(['update-index', '-q', '--refresh'])
    const {ok, stderr} = await git.attempt(args)
    return ok ? undefined : stderr
  }
}
