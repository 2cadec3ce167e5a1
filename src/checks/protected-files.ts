import {join} from 'node:path'
import type {RunContext} from '../attempt/run-context'
import {globMatcher} from '../model/globs'
import type {Outcome} from '../model/outcome'
import {someOf} from '../model/text'
import {homeName} from '../project/locate'
import {Git} from '../system/git'
import {pathFrom} from '../system/platform/paths'
import {brief} from '../workspace/park/set-aside-store'
import type {Inspection, Tree} from '../workspace/workspace'

/** Whether `protect` covers a path, which is spelt from the repository's root. */
function protects({config, project}: RunContext): (path: string) => boolean {
  const matches = globMatcher(config.protect)
  const root = project.repository?.root ?? project.dir
  return (path) => matches(pathFrom(project.dir, join(root, path)))
}

/** A misspelt pattern, or one for ignored files, would protect nothing and say nothing. */
export async function idlePatterns({config, project, env}: RunContext): Promise<string[]> {
  if (config.protect.length === 0) return []
  const files = await new Git(project.dir, env).paths(['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  return config.protect.filter((pattern) => !pattern.startsWith('!') && !files.some(globMatcher([pattern])))
}

/** Takes the tree back from an agent, with its changes to protected paths undone. Those fail the try. */
export async function inspectProtected(run: RunContext, transaction: Tree): Promise<Inspection> {
  if (run.config.protect.length === 0 || !transaction.work) return transaction.inspect()

  const matches = globMatcher(run.config.protect)
  // A worker is not where our files are, so an edit to those is the user's.
  const ours = transaction.worker ? [] : run.ourFiles.undoEdits((name) => matches(`${homeName}/${name}`))
  const inspection = await transaction.inspect()
  const paths = await transaction.undo(transaction.work.base, protects(run))
  const undone = [...paths.map(brief), ...ours.map((name) => `${homeName}/${name}`)]
  if (undone.length === 0) return inspection

  const summary = `Changes to protected files were undone: ${someOf([...new Set(undone)])}. Leave ${someOf(run.config.protect)} as it is, and make the code fit.`
  return {...(await transaction.inspect()), changed: inspection.changed, cause: {kind: 'protected', summary}}
}

/** The gates run what the agent wrote, which may itself rewrite a protected file. */
export async function recheckProtected(run: RunContext, transaction: Tree): Promise<Outcome> {
  const cause = run.config.protect.length > 0 && (await inspectProtected(run, transaction)).cause
  return cause
    ? {kind: 'rejected', cause: {...cause, summary: `After the gates ran: ${cause.summary}`}}
    : {kind: 'verified'}
}
