import {basename, join} from 'node:path'
import type {RunContext} from '../attempt/run-context'
import {info} from '../model/events'
import type {RunEnd} from '../model/run-end'
import {homeName} from '../project/locate'
import {filesBelow, stampOf} from '../system/files'
import {Git} from '../system/git'
import {treeStatus} from '../system/git-status'
import {Checkout} from './checkout'
import {findUncommittable} from './commit/uncommittable'
import {Checkpoint} from './tree/checkpoint'
import type {Tree, Workspace} from './workspace'

/** With `--no-commit`, or outside git: work stays where the agent left it. */
export class PlainWorkspace implements Workspace {
  readonly dir: string

  constructor(private readonly run: RunContext) {
    this.dir = run.project.dir
  }

  async open(baseline: () => Promise<RunEnd | undefined>): Promise<RunEnd | undefined> {
    const why = this.run.project.repository ? 'With --no-commit' : 'This is not a git repository, so'
    this.run.emit(info(`${why} nothing is committed or parked: all work, finished or not, stays in the folder.`))
    return baseline()
  }

  async begin(): Promise<Tree> {
    const work = await this.checkpoint()
    const before = await this.fingerprint()
    let latest = before
    return {
      work,
      undo: async (tree, unwanted) => work?.undo(tree, unwanted) ?? [],
      inspect: async () => {
        this.run.ourFiles.check()
        const found = latest
        latest = await this.fingerprint()
        return {
          hasWork: latest !== before,
          changed: latest !== found,
          paths: (await work?.changedSince(work.base)) ?? [],
        }
      },
      land: async (landing) => {
        landing.record()
        return {kind: 'verified'}
      },
      park: async () => ({files: [], stranded: []}),
    }
  }

  async close(): Promise<void> {}

  /** With no commit to measure a task from, a snapshot of the tree stands in. */
  private async checkpoint(): Promise<Checkpoint | undefined> {
    const {repository} = this.run.project
    if (!repository) return undefined
    const checkout = new Checkout(this.run, repository)
    const {head, changes} = await checkout.status()
    const uncommittable = await findUncommittable(checkout, checkout.work(changes))
    for (const path of uncommittable.keys()) checkout.leftovers.add(path)
    const base = await new Checkpoint(checkout, {base: head ?? (await checkout.git.run(['mktree']))}).snapshot()
    return new Checkpoint(checkout, {base})
  }

  private async fingerprint(): Promise<string> {
    const root = this.run.project.repository?.root
    const status = root ? await treeStatus(new Git(root, this.run.env)) : undefined
    const isNoise = (path: string): boolean => path.includes(homeName) || basename(path) === 'node_modules'
    const paths =
      status?.changes.map(({path}) => path).filter((path) => !isNoise(path)) ?? filesBelow(this.dir, isNoise)
    return [status?.head, ...paths.map((path) => path + stampOf(join(root ?? this.dir, path)))].join('\n')
  }
}
