import {readFileSync} from 'node:fs'
import {resolve} from 'node:path'
import {Problem} from '../model/problem'
import {shellWord} from '../model/text'
import {homeName, type Project, pathOf, shown} from '../project/locate'
import {isLocal} from '../project/work-branches'
import {unlessMissing, writeWhole} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {gitOutput} from '../system/repository'
import type {AddedLine} from '../ui/init-summary'
import {withLine} from './ignore/list-edit'

export function checkCanBeLocal({dir, home, repository}: Project): void {
  if (!repository) throw new Problem('--local needs a git repository.', 'Run `git init` first, or leave the flag out.')
  if (gitOutput(dir, ['ls-files', '--', homeName]) === '') return
  throw new Problem(
    `Git already tracks ${homeName}/, and --local changes no tracked file.`,
    `To take it out of the repository, run \`git rm -r --cached ${shellWord(shown(home))}\` and commit. Then run this command again.`,
  )
}

/** Has git ignore our folder in this clone alone. */
export function keepOutOfGit(project: Project): AddedLine[] {
  const {dir, home, repository} = project
  const pattern = `/${pathFrom(repository?.root ?? dir, home).replace(/[\\*?[]/g, '\\$&')}/`
  const exclude = resolve(dir, gitOutput(dir, ['rev-parse', '--git-path', 'info/exclude']).replace(/\n$/, ''))
  const added = addLine(exclude, pattern)
  // A `!` line in a .gitignore outranks info/exclude, and our own .gitignore outranks both.
  return isLocal(project) ? added : [...added, ...addLine(pathOf(project, 'gitignore'), '*')]
}

function addLine(file: string, entry: string): AddedLine[] {
  // Git takes a pattern as bytes, so those that are there stay whatever their encoding.
  const text = unlessMissing(() => readFileSync(file, 'latin1')) ?? ''
  const line = Buffer.from(entry).toString('latin1')
  if (text.split(/\r?\n/).includes(line)) return []
  writeWhole(file, Buffer.from(withLine(text, line), 'latin1'))
  return [{file: shown(file), entry, reader: 'git'}]
}
