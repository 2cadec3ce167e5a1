import {accessSync, constants, readFileSync, rmSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {type Emit, info, warning} from '../model/events'
import {globMatcher} from '../model/globs'
import {Problem} from '../model/problem'
import {someOf} from '../model/text'
import {copyWhole, filesBelow, readText, stampOf, unlessMissing, writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {limitOf} from './documents'
import {differsOnlyInLayout} from './layout'
import {copiesFolder, fileNames, homeName, type Project, shown} from './locate'
import {lacksEntries} from './progress'
import type {RunLogs} from './run-logs'
import {textFile} from './specs'
import {problemOr, readIfUsable, readUserFile} from './user-file'

const ours: readonly string[] = [fileNames.plan, fileNames.config, fileNames.localConfig, fileNames.gitignore]

/** Keeps copies of `.ralph-wiggum/` in the state folder during a run, to undo what an attempt must not do there. */
export class OurFiles {
  /** Whether the run has written to any of them. */
  written = false
  /** Told of a file whose layout a formatter has changed. */
  onReformatted?: (name: string, before: string, after: string) => void
  private isWatching = false
  private readonly stamps = new Map<string, string>()
  private readonly copies: string

  constructor(
    private readonly project: Project,
    private readonly logs: RunLogs,
    private readonly emit: Emit,
  ) {
    this.copies = copiesFolder(project)
  }

  watch(): void {
    this.isWatching = true
    const present = this.present()
    // Found out now, before an agent is paid for work that could not be recorded.
    const written = present.filter((name) => name === fileNames.plan || name === fileNames.progress)
    for (const name of ['.', ...written]) accessSync(this.file(name), constants.W_OK)
    for (const name of present) this.adopt(name)
  }

  release(): void {
    this.isWatching = false
    this.stamps.clear()
    rmSync(this.copies, {recursive: true, force: true})
  }

  /** The copy comes first: after a crash, it is the one that counts. */
  readonly save = (file: string, text: string | Buffer): void => {
    const name = pathFrom(this.project.home, file)
    if (this.stamps.has(name)) this.reconcile([name])
    writeWhole(join(this.copies, name), text)
    writeWhole(file, text)
    this.stamps.set(name, stampOf(file))
    this.written = true
  }

  /** Saves a file by its name in our folder. With no content, it is removed. */
  replace(name: string, content: Buffer | undefined): void {
    if (content) {
      this.save(this.file(name), content)
      return
    }
    for (const file of [join(this.copies, name), this.file(name)]) rmSync(file, {force: true})
    this.stamps.delete(name)
  }

  /**
   * `undoAll` is for when git, not a person, changed the files: the agent went back in history. `expected` is a file
   * that the agent was asked to write, which is put back without a warning.
   */
  check({undoAll = false, expected}: {undoAll?: boolean; expected?: string} = {}): void {
    if (!this.isWatching) return
    if (expected) this.putBack(pathFrom(this.project.home, expected))
    this.reconcile([...new Set([...this.stamps.keys(), ...this.present()])], undoAll)
  }

  /** Undoes the edits that `check` would keep, to the files that are `unwanted`. Returns their names. */
  undoEdits(unwanted: (name: string) => boolean): string[] {
    const names = [...new Set([...this.stamps.keys(), ...this.present()])].filter(
      (name) => unwanted(name) && this.wasEdited(name),
    )
    for (const name of names) this.undo(name)
    return names
  }

  /** Returns the files, from the project's folder, whose edits it undid because these globs protect them. */
  undoProtected(globs: readonly string[]): string[] {
    if (globs.length === 0) return []
    const matches = globMatcher(globs)
    return this.undoEdits((name) => matches(`${homeName}/${name}`)).map((name) => `${homeName}/${name}`)
  }

  /** A change of layout is no edit, and is taken over on the way. */
  private wasEdited(name: string): boolean {
    const [stamp, known] = [stampOf(this.file(name)), this.stamps.get(name)]
    if (stamp === known) return false
    if (!stamp || !known) return true
    const [before, after] = [readIfUsable(join(this.copies, name)), readIfUsable(this.file(name))]
    if (before === undefined || after === undefined) return !this.equalsCopy(name)
    if (!differsOnlyInLayout(name, before, after)) return true
    this.adopt(name)
    if (before !== after) this.onReformatted?.(name, before, after)
    return false
  }

  private equalsCopy(name: string): boolean {
    const [file, copy] = [this.file(name), join(this.copies, name)]
    const size = (path: string): number | undefined => unlessMissing(() => statSync(path).size)
    return size(file) === size(copy) && readFileSync(file).equals(readFileSync(copy))
  }

  private reconcile(names: string[], undoAll = false): void {
    const deleted: string[] = []
    const kept: string[] = []
    for (const name of names) {
      const known = this.stamps.get(name)
      if (!this.wasEdited(name) || !(known || stampOf(this.file(name)))) continue
      if (!stampOf(this.file(name))) {
        this.restore(name)
        deleted.push(name)
      } else if (ours.includes(name) || (known && (undoAll || this.lostProgress(name)))) {
        this.undo(name)
      } else if (this.warnIfSpoilt(name) && known) {
        // The copy stays as it was, for the prompts to use.
        this.stamps.set(name, stampOf(this.file(name)))
      } else {
        if (known) this.logs.keepFile(`before-edit/${name}`, join(this.copies, name))
        this.adopt(name)
        kept.push(name)
      }
    }
    if (deleted.length > 0) this.emit(warning(`Put back what was deleted from ${homeName}/: ${someOf(deleted)}`))
    if (kept.length > 0) this.emit(info(`Kept the edits under ${homeName}/ to: ${someOf(kept)}`))
  }

  /** STEERING.md has a warning of its own, since it may be in another tree. */
  private warnIfSpoilt(name: string): boolean {
    const isRead = textFile.test(name) && name !== fileNames.steering
    const problem = isRead && problemOr(() => readUserFile(this.file(name), limitOf(name)))
    if (!(problem instanceof Problem)) return false
    this.emit(warning(`${problem.message} The run goes on, and neither reads it nor adds to it. ${problem.nextStep}`))
    return true
  }

  private undo(name: string): void {
    const copy = this.logs.keepFile(`undone/${name}`, this.file(name))
    this.putBack(name)
    this.emit(
      warning(`Undid an edit to ${name}, which must not change during a run. The edited copy is ${shown(copy)}`),
    )
  }

  private putBack(name: string): void {
    if (this.stamps.has(name)) this.restore(name)
    else rmSync(this.file(name), {force: true})
  }

  /** Anyone may add to PROGRESS.md, but it is an audit trail. */
  private lostProgress(name: string): boolean {
    return (
      name === fileNames.progress &&
      lacksEntries(readText(this.file(name)) ?? '', readText(join(this.copies, name)) ?? '')
    )
  }

  private present(): string[] {
    return filesBelow(this.project.home, (name) => name === fileNames.logs)
  }

  private adopt(name: string): void {
    this.stamps.set(name, stampOf(this.file(name)))
    copyWhole(this.file(name), join(this.copies, name))
  }

  private restore(name: string): void {
    copyWhole(join(this.copies, name), this.file(name))
    this.stamps.set(name, stampOf(this.file(name)))
  }

  private file(name: string): string {
    return join(this.project.home, name)
  }
}
