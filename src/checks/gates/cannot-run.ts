import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {lastLines, printable} from '../../model/text'
import {packageManifest} from '../../project/package-manifest'
import {listFolder, readText} from '../../system/files'
import type {FailedGate} from './run-gate'

/** Why a gate has checked nothing. */
export interface Lack {
  what: string
  /** A `file` is one of the project's own, which a task may be meant to write. */
  kind: 'program' | 'dependencies' | 'file'
}

const missingProgram = [
  /(?:^|: )(?:\d+: |line \d+: )?['‘]?([^\s:'’]+)['’]?: (?:command )?not found$/m,
  /command not found: (\S+)/i,
  /^(?:\S*make\S*|\S*env): ['‘]?([^\s:'’]+)['’]?: No such file or directory$/m,
  /^'(\S+)' is not recognized as an internal or external command/m,
  /Failed to spawn: `(\S+)`|no such (?:sub)?command: `(\S+)`/,
  /python[\d.]*(?:\.exe)?: No module named (\S+)/,
]
const missingPackages =
  /Bundler::GemNotFound|Run `bundle install`|vendor\/autoload\.php|run "mix deps\.get"|running an install might help/
const missingModule = /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)|No module named '(\w+)/g
const shellCannotRun = [126, 127]

/** What the machine lacks for a gate that failed, if that is why it failed. */
export function lackOf(gate: FailedGate, dir: string): Lack | undefined {
  const output = printable(gate.wholeOutput ?? gate.output)
  for (const [, node, python] of output.matchAll(missingModule)) {
    if (node ? isUninstalled(node, dir) : python && isRequirement(python, dir))
      return {kind: 'dependencies', what: `${node ?? python} is not installed`}
  }
  const isShells = shellCannotRun.includes(gate.exitCode ?? 0)
  // A test may print anything.
  if (!isShells && gate.report()) return undefined
  const ending = lastLines(output, 30)
  const program = missingProgram.map((pattern) => ending.match(pattern)?.slice(1).find(Boolean)).find(Boolean)
  if (missingPackages.test(ending) || ((program || isShells) && lacksNodeModules(dir)))
    return {
      kind: 'dependencies',
      what: `the dependencies are not installed${program ? `, so there is no ${program}` : ''}`,
    }
  if (!program) return isShells ? {kind: 'file', what: lastLines(output, 1) || 'the shell cannot start it'} : undefined
  const kind = /venv|node_modules|vendor/.test(program)
    ? 'dependencies'
    : /^[^/].*\//.test(program)
      ? 'file'
      : 'program'
  return {kind, what: `there is no ${program}`}
}

function declaredPackages(dir: string): string[] {
  const {dependencies, devDependencies} = packageManifest(dir)
  return Object.keys({...dependencies, ...devDependencies})
}

function isUninstalled(name: string, dir: string): boolean {
  return declaredPackages(dir).includes(name) && !existsAtOrAbove(dir, join('node_modules', name))
}

function lacksNodeModules(dir: string): boolean {
  return declaredPackages(dir).length > 0 && !['node_modules', '.pnp.cjs'].some((name) => existsAtOrAbove(dir, name))
}

function existsAtOrAbove(dir: string, path: string): boolean {
  return existsSync(join(dir, path)) || (dir !== dirname(dir) && existsAtOrAbove(dirname(dir), path))
}

/** A module that the project asks for, and that is not its own. */
function isRequirement(module: string, dir: string): boolean {
  if (['.', 'src'].some((folder) => [module, `${module}.py`].some((name) => existsSync(join(dir, folder, name)))))
    return false
  const named = new RegExp(`(^|[\\s"'])(py|python-)?${module.replaceAll('_', '[-_]')}\\b`, 'im')
  return listFolder(dir)
    .filter((name) => /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements.*\.txt)$/.test(name))
    .some((name) => named.test(readText(join(dir, name)) ?? ''))
}
