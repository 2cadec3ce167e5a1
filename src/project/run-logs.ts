import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import {dirname, join} from 'node:path'
import {type Emit, type Listener, warning} from '../model/events'
import {codeOf, messageOf} from '../model/problem'
import type {Redact} from '../model/text'
import {listFolder, unlessMissing} from '../system/files'
import {type Project, pathOf} from './locate'

export interface LogFile {
  writeLine(line: string): void
  /** A later line opens the file again. */
  close(): void
}

const maxLogBytes = 10 * 2 ** 20

/** `logs/<run>/`: each prompt and all raw output, with secrets redacted. */
export class RunLogs {
  private readonly root: string
  readonly folder: string

  constructor(
    project: Project,
    runId: string,
    private readonly redact: Redact,
  ) {
    this.root = pathOf(project, 'logs')
    this.folder = join(this.root, runId)
  }

  /** Saves a text without overwriting an earlier one of that name, and returns its path. */
  keep(name: string, text: string): string {
    return this.keepContent(name, this.redact(text))
  }

  /** Like `keep`, for a file that may be in any encoding. A missing one is kept as empty. */
  keepFile(name: string, file: string): string {
    const bytes = unlessMissing(() => readFileSync(file, 'latin1')) ?? ''
    return this.keepContent(name, Buffer.from(this.redact(bytes), 'latin1'))
  }

  private keepContent(name: string, content: string | Buffer): string {
    let free = name
    for (let number = 2; existsSync(join(this.folder, free)); number += 1) free = `${name}.${number}`
    this.create(free, (file) => writeFileSync(file, content))
    return join(this.folder, free)
  }

  /** Makes a folder among the logs, and returns its real path. */
  makeFolder(name: string): string {
    return this.create(join(name, 'file'), (file) => realpathSync(dirname(file)))
  }

  open(name: string): LogFile {
    let descriptor: number | undefined
    let size = 0
    return {
      writeLine: (line) => {
        if (size > maxLogBytes) return
        descriptor ??= this.create(name, (file) => openSync(file, 'a'))
        size += writeSync(descriptor, `${this.redact(line)}\n`)
        if (size > maxLogBytes) writeSync(descriptor, '[The log is full. The rest of the output is left out.]\n')
      },
      close: () => {
        if (descriptor !== undefined) closeSync(descriptor)
        descriptor = undefined
      },
    }
  }

  /** Makes the folder each time, and tries again if it goes meanwhile: an agent's `git clean` may be at work. */
  private create<Result>(name: string, write: (file: string) => Result): Result {
    const file = join(this.folder, name)
    for (let tries = 1; ; tries += 1) {
      try {
        if (mkdirSync(dirname(file), {recursive: true})) writeFileSync(join(this.root, '.gitignore'), '*\n')
        return write(file)
      } catch (error) {
        if (codeOf(error) !== 'ENOENT' || tries === 10) throw error
      }
    }
  }
}

const runIdForm = /^\d{8}-\d{6}-\d{3}[0-9a-f]{6}$/
/** Not logs, but what may be the only copy of someone's edit. */
const setAside = ['undone', 'before-edit']

/** Prunes at the first attempt, so that a run with nothing to do does not cost last night's logs. */
export function logPruner(project: Project, runId: string, keepRuns: number, emit: Emit): Listener {
  let pruned = false
  return {
    onEvent({type}) {
      if (pruned || type !== 'attempt-started') return
      pruned = true
      const root = pathOf(project, 'logs')
      const earlier = listFolder(root)
        .filter((name) => runIdForm.test(name) && name !== runId)
        .map((name) => join(root, name))
        .filter((path) => lstatSync(path).isDirectory())
      try {
        for (const folder of earlier.reverse().slice(keepRuns - 1)) prune(folder)
      } catch (error) {
        emit(warning(`Old logs could not be removed: ${messageOf(error)}`))
      }
    },
  }
}

/** Removes one run's logs. */
export function prune(folder: string): void {
  const names = listFolder(folder)
  const logs = names.filter((name) => !setAside.includes(name))
  const doomed = logs.length === names.length ? [folder] : logs.map((name) => join(folder, name))
  for (const path of doomed) rmSync(path, {recursive: true, force: true})
}
