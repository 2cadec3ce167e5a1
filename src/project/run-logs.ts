import {closeSync, existsSync, mkdirSync, openSync, realpathSync, writeFileSync, writeSync} from 'node:fs'
import {dirname, join} from 'node:path'
import type {Redact} from '../model/text'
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
    let file = this.prepare(name)
    for (let number = 2; existsSync(file); number += 1) file = join(this.folder, `${name}.${number}`)
    writeFileSync(file, this.redact(text))
    return file
  }

  /** Makes a folder among the logs, and returns its real path. */
  makeFolder(name: string): string {
    return realpathSync(dirname(this.prepare(join(name, 'file'))))
  }

  open(name: string): LogFile {
    let descriptor: number | undefined
    let size = 0
    return {
      writeLine: (line) => {
        if (size > maxLogBytes) return
        descriptor ??= openSync(this.prepare(name), 'a')
        size += writeSync(descriptor, `${this.redact(line)}\n`)
        if (size > maxLogBytes) writeSync(descriptor, '[The log is full. The rest of the output is left out.]\n')
      },
      close: () => {
        if (descriptor !== undefined) closeSync(descriptor)
        descriptor = undefined
      },
    }
  }

  // Each time, because an agent's `git clean` may have taken the folder.
  private prepare(name: string): string {
    const file = join(this.folder, name)
    if (mkdirSync(dirname(file), {recursive: true})) writeFileSync(join(this.root, '.gitignore'), '*\n')
    return file
  }
}
