import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {unlessFails} from '../model/problem'
import {shellWord} from '../model/text'
import {gitOutput} from '../system/repository'
import {initEdits} from './init-edits'
import {type Project, pathOf, shown} from './locate'
import {specsFolder} from './specs'

/**
 * Our files came along uncommitted, and git refuses to merge over those. Only the ones that the branch brings are
 * stashed, so a new spec stays where it is, and one that was edited since the run is put back.
 */
export function mergeCommand(project: Project, branch: string): string {
  const root = project.repository?.root ?? project.dir
  const git = (...args: string[]): string => gitOutput(root, ['--no-optional-locks', '--literal-pathspecs', ...args])
  const paths = (...args: string[]): string[] =>
    git(...args)
      .split('\0')
      .flatMap((path) => (path ? join(root, path) : []))
  const ref = `refs/heads/${branch}`
  const ours = ['--', project.home, specsFolder(project), ...initEdits(project)]
  const diff = ['diff', '-z', '--name-only', '--no-renames']
  const brought = new Set(unlessFails(() => paths(...diff, `HEAD...${ref}`, ...ours)))
  const isBrought = (path: string): boolean => brought.has(path)
  const changed = paths(...diff, 'HEAD', ...ours).filter(isBrought)
  const untracked = paths('ls-files', '-z', '--others', '--exclude-standard', ...ours).filter(isBrought)

  const records = (['plan', 'progress', 'learnings'] as const).map((name) => pathOf(project, name))
  const isNewer = (path: string): boolean =>
    !records.includes(path) &&
    existsSync(path) &&
    git('log', '--format=%h', `--find-object=${git('hash-object', '--', path).trim()}`, `HEAD..${ref}`, '--') === ''
  const onFiles = (command: string, files: string[]): string[] =>
    files.length > 0 ? [`${command} -- ${files.map((path) => shellWord(shown(path))).join(' ')}`] : []
  return [
    ...onFiles('git stash -u', [...changed, ...untracked]),
    `git merge ${shellWord(branch)}`,
    ...onFiles('git restore --source=stash', changed.filter(isNewer)),
    // A stash keeps the untracked files in its third parent.
    ...onFiles("git restore '--source=stash^3'", untracked.filter(isNewer)),
  ].join(' && ')
}
