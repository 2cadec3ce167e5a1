import {existsSync, readFileSync} from 'node:fs'
import {win32} from 'node:path'
import {findProgram} from './find-program'
import type {Command} from './platform'

/**
 * execa runs a batch file through cmd.exe, and quotes each argument so that none becomes syntax. But nothing can carry
 * a line break through cmd.exe, and the program would not be our own child. So npm's shims are read, not run.
 */
export function startable(wanted: Command): Command | {refusal: string} {
  const {args, verbatim} = wanted
  const command = locate(wanted.command)
  const isBatch = /\.(cmd|bat)$/i.test(command)
  const target = isBatch && existsSync(command) && shimTarget(command, readFileSync(command, 'utf8'))
  if (target) return {command: locate(target.command), args: [...target.args, ...args]}
  if (!(isBatch || verbatim) || !args.some((arg) => /[\r\n]/.test(arg))) return {...wanted, command}
  return {
    refusal: verbatim
      ? 'cmd.exe would run only the first line. Join the lines with &&, or put them in a script'
      : `${command} is a batch file, which cannot take an argument of several lines. Give it the prompt on stdin or in a file`,
  }
}

/** What a shim of npm's would start. Undefined for any other batch file, and for a shim that sets variables. */
export function shimTarget(file: string, text: string): Command | undefined {
  if (!text.includes('CALL :find_dp0') || /^@SET /m.test(text)) return undefined
  const inFolder = (path: string): string => win32.join(win32.dirname(file), path)
  const program = text.match(/^"%dp0%\\([^"%]+\.exe)" +%\*\s*$/im)?.[1]
  if (program) return {command: inFolder(program), args: []}
  const [, options = '', script] = text.match(/"%_prog%" ([\w =-]*) "%dp0%\\([^"%]+)" %\*\s*$/) ?? []
  if (!script || !text.includes('SET "_prog=node"')) return undefined
  const node = existsSync(inFolder('node.exe')) ? inFolder('node.exe') : 'node'
  return {command: node, args: [...options.split(' ').filter(Boolean), inFolder(script)]}
}

/** Git for Windows keeps its `sh` off the PATH, but runs an alias in it. Every file counts as executable there. */
export function gitHook(file: string): Command | undefined {
  if (!existsSync(file)) return undefined
  const alias = 'alias.ralph-hook=!run() { "$@"; }; run'
  return {command: 'git', args: ['-c', alias, 'ralph-hook', file.replaceAll('\\', '/')]}
}

/** A bare name that is not on the PATH becomes one of Windows' own, which then starts or is plainly missing. */
export function locate(program: string): string {
  return win32.basename(program) === program ? (findProgram(program) ?? systemProgram(program)) : program
}

/** By its full path, because Windows looks for a bare name in the project's folder first. */
export function systemProgram(path: string): string {
  return win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', path)
}

/** The PowerShell that comes with Windows. The statements are ours alone: any other text goes in a variable. */
export function powershell(...statements: string[]): Command {
  const script = [
    "$ErrorActionPreference = 'Stop'",
    // Inherited from PowerShell 7, it would name modules that this one cannot load.
    "$env:PSModulePath = $PSHOME + '/Modules'",
    ...statements,
  ].join('; ')
  return {
    command: systemProgram('WindowsPowerShell\\v1.0\\powershell.exe'),
    args: ['-NoProfile', '-NonInteractive', '-Command', script],
  }
}
