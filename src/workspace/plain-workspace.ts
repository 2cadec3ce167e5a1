import {basename, join} from 'node:path'
import {info} from '../model/events'
import {homeName, type Project} from '../project/locate'
import type {OurFiles} from '../project/our-files'
import {filesBelow, stampOf} from '../system/files'
import {Git, limitsOf} from '../system/git'
import {treeStatus} from '../system/git-status'
import {usersCheckout, type WorkspaceContext} from './checkout'
import {findUncommittable} from './commit/uncommittable'
import {Checkpoint} from './tree/checkpoint'
import type {Tree} from './tree/tree'
import type {Workspace} from './workspace'

/** With `--no-commit`, or outside git: work stays where the agent left it. */
export class PlainWorkspace implements Workspace {
  readonly project: Project
  readonly ourFiles: OurFiles

  constructor(private readonly run: WorkspaceContext) {
    this.project = run.project
    this.ourFiles = run.ourFiles
  }

  async checkCanCommit(): Promise<void> {}

  async open(): Promise<string> {
    const why = this.project.repository ? 'With --no-commit' : 'This is not a git repository, so'
    this.run.emit(info(`${why} nothing is committed or parked: all work, finished or not, stays in the folder.`))
    return this.project.dir
  }

  async afterFirstGates(): Promise<void> {}

  async treeFor(): Promise<Tree> {
    const checkpoint = await this.checkpoint()
    const before = await this.fingerprint()
    let latest = before
    return {
      dir: this.project.dir,
      env: {},
      checkpoint,
      inspect: async () => {
        const undoneOurFiles = this.ourFiles.undoProtected(this.run.config.protect)
        this.ourFiles.check()
        const found = latest
        latest = await this.fingerprint()
        const paths = (await checkpoint?.changedSince(checkpoint.base)) ?? []
        const added = (await checkpoint?.added(paths)) ?? []
        return {isEmpty: latest === before, changed: latest !== found, paths, added, undoneOurFiles}
      },
      undo: async (source, unwanted) => checkpoint?.undo(source, unwanted) ?? [],
      land: async (landing) => {
        landing.record?.()
        return {kind: 'landed', files: []}
      },
      endTry: () => {},
      park: async () => ({files: [], stranded: []}),
    }
  }

  async close(): Promise<void> {
    this.ourFiles.check()
  }

  /** With no commit to measure a task from, a snapshot of the tree stands in. */
  private async checkpoint(): Promise<Checkpoint | undefined> {
    const {repository} = this.run.project
    if (!repository) return undefined
    const checkout = usersCheckout(this.run, repository)
    const {head, changes} = await checkout.status()
    const uncommittable = await findUncommittable(checkout, checkout.work(changes))
    for (const path of uncommittable.keys()) checkout.leftovers.add(path)
    const base = await new Checkpoint(checkout, {base: head ?? (await checkout.git.run(['mktree']))}).snapshot()
    return new Checkpoint(checkout, {base})
  }

  private async fingerprint(): Promise<string> {
    const root = this.run.project.repository?.root
    const status = root ? await treeStatus(new Git(root, this.run.env, limitsOf(this.run))) : undefined
    const isNoise = (path: string): boolean => path.includes(homeName) || basename(path) === 'node_modules'
    const paths =
      status?.changes.map(({path}) => path).filter((path) => !isNoise(path)) ?? filesBelow(this.project.dir, isNoise)
    return [status?.head, ...paths.map((path) => path + stampOf(join(root ?? this.project.dir, path)))].join('\n')
  }
}
