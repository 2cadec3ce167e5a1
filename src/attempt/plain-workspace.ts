import {basename, join} from 'node:path'
import {info} from '../model/events'
import {homeName} from '../project/locate'
import {filesBelow, stampOf} from '../system/files'
import {Git} from '../system/git'
import {treeStatus} from '../system/git-status'
import type {RunContext} from './run-context'
import type {Transaction, Workspace} from './workspace'

/** With `--no-commit`, or outside git: work stays where the agent left it. */
export class PlainWorkspace implements Workspace {
  readonly dir: string

  constructor(private readonly run: RunContext) {
    this.dir = run.project.dir
  }

  async open(baseline: () => Promise<void>): Promise<void> {
    const why = this.run.project.repository ? 'With --no-commit' : 'This is not a git repository, so'
    this.run.emit(info(`${why} nothing is committed or parked: all work, finished or not, stays in the folder.`))
    await baseline()
  }

  async begin(): Promise<Transaction> {
    const before = await this.fingerprint()
    let latest = before
    return {
      inspect: async () => {
        this.run.ourFiles.check()
        const found = latest
        latest = await this.fingerprint()
        return {hasWork: latest !== before, changed: latest !== found}
      },
      land: async (landing) => {
        landing.record()
        return {kind: 'verified'}
      },
      park: async () => ({files: [], stranded: []}),
    }
  }

  async close(): Promise<void> {}

  private async fingerprint(): Promise<string> {
    const root = this.run.project.repository?.root
    const status = root ? await treeStatus(new Git(root, this.run.env)) : undefined
    const isNoise = (path: string): boolean => path.includes(homeName) || basename(path) === 'node_modules'
    const paths =
      status?.changes.map(({path}) => path).filter((path) => !isNoise(path)) ?? filesBelow(this.dir, isNoise)
    return [status?.head, ...paths.map((path) => path + stampOf(join(root ?? this.dir, path)))].join('\n')
  }
}
