import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {shellWord} from '../model/text'
import {temporaryPrefix} from '../project/locate'

const markNames = [
  'GIT_REFLOG_ACTION',
  'RALPH_RUN_ID',
  'RALPH_PROCESS',
  'RALPH_MODE',
  'RALPH_TASK_ID',
  'RALPH_ATTEMPT',
  'RALPH_WORKER',
  'RALPH_ARTIFACTS_DIR',
]

/** Our variables that an agent's commands must have. None is a secret, so none defeats the purpose of a filter. */
export function marksIn(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(markNames.flatMap((name) => (env[name] ? [[name, env[name]]] : [])))
}

/** For an agent that drops our marks and has no setting to keep them: a script, first on its PATH, that sets them and starts the real shell. */
export class MarkingShell {
  private folder?: string

  constructor(private readonly runId: string) {}

  /** Returns the PATH for the agent. */
  install(shell: string, marks: Record<string, string>, PATH = '', parent = tmpdir()): string {
    this.folder = mkdtempSync(join(parent, temporaryPrefix(this.runId)))
    const exports = Object.entries({...marks, PATH}).map(([name, value]) => `export ${name}=${shellWord(value)}`)
    writeFileSync(join(this.folder, shell), ['#!/bin/sh', ...exports, `exec ${shell} "$@"\n`].join('\n'), {mode: 0o755})
    return `${this.folder}:${PATH}`
  }

  remove(): void {
    if (this.folder) rmSync(this.folder, {recursive: true, force: true})
  }
}
