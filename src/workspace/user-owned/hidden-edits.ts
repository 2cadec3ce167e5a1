import {join} from 'node:path'
import {stampOf} from '../../system/files'
import {statsOf} from '../../system/odd-files'
import {KeptCopies} from './kept-copies'
import type {Place, SetAside} from './place'

interface Marked {
  flag: 'assume-unchanged' | 'skip-worktree'
  blob: string
}

/** Tracked files whose edits git has been told not to see. The gates see them, so a commit must not miss them. */
export class HiddenEdits {
  private marked?: Map<string, Marked>
  private stamps = new Map<string, string>()
  /** The ones that hold edits of the user's, which is what the mark is for. */
  private local = new Set<string>()
  private readonly unmarked = new Set<string>()
  private index = ''
  private readonly copies: KeptCopies

  constructor(private readonly place: Place) {
    this.copies = new KeptCopies(place.git.root, join(place.kept, 'hidden'))
  }

  async note(): Promise<void> {
    if (this.marked?.size !== 0) this.marked = await this.list()
    const paths = [...(this.marked?.keys() ?? [])]
    this.stamps = new Map(paths.map((path) => [path, this.stamp(path)]))
    this.local = new Set(await this.edited(paths))
    this.copies.keepOnly([...this.local])
    this.index = this.indexStamp()
  }

  isUsers(path: string): boolean {
    return this.local.has(path)
  }

  /** Lets git see the agent's edits. Returns the files in which they would mix with the user's, and were undone. */
  async reveal(setAside: SetAside): Promise<string[]> {
    const now = this.index === this.indexStamp() ? (this.marked ?? new Map()) : await this.list()
    const touched = [...now.keys()].filter(
      (path) => !this.local.has(path) && !this.unmarked.has(path) && this.stamp(path) !== (this.stamps.get(path) ?? ''),
    )
    for (const flag of ['--no-assume-unchanged', '--no-skip-worktree']) await this.update(flag, touched)
    for (const path of touched) if (this.marked?.has(path)) this.unmarked.add(path)

    const overwritten = this.copies.differing()
    // A reset or a stash leaves the committed version there, which is no edit.
    const mixed = await this.edited(overwritten)
    for (const path of overwritten) {
      setAside.put(path)
      this.copies.putBack(path)
    }
    await this.mark([...this.local].filter((path) => !now.has(path)))
    return mixed
  }

  /** Once the work has left the tree. */
  async markAgain(): Promise<void> {
    await this.mark([...this.unmarked])
    this.unmarked.clear()
  }

  private async mark(paths: readonly string[]): Promise<void> {
    for (const path of paths) await this.update(`--${this.marked?.get(path)?.flag}`, [path])
  }

  private async update(flag: string, paths: readonly string[]): Promise<void> {
    if (paths.length > 0) await this.place.git.ask(['update-index', flag, '-z', '--stdin'], {input: paths.join('\0')})
  }

  private async list(): Promise<Map<string, Marked>> {
    const entries = await this.place.git.paths(['ls-files', '-v', '--stage', '-z'])
    return new Map(
      entries.flatMap((entry): [string, Marked][] => {
        const [, tag, blob = '', path] = entry.match(/^([hsS]) \d+ (\w+) 0\t(.*)/s) ?? []
        return path ? [[path, {flag: tag === 'h' ? 'assume-unchanged' : 'skip-worktree', blob}]] : []
      }),
    )
  }

  private async edited(paths: readonly string[]): Promise<string[]> {
    const {git} = this.place
    const files = paths.filter((path) => !path.includes('\n') && statsOf(join(git.root, path))?.isFile())
    if (files.length === 0) return []
    const blobs = (await git.ask(['hash-object', '--stdin-paths'], {input: files.join('\n')}))?.split('\n')
    return files.filter((path, index) => blobs?.[index] !== this.marked?.get(path)?.blob)
  }

  private stamp(path: string): string {
    return stampOf(join(this.place.git.root, path))
  }

  private indexStamp(): string {
    return stampOf(join(this.place.repository.gitDir, 'index'))
  }
}
