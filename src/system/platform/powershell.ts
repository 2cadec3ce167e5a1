import {win32} from 'node:path'
import type {Command} from './platform'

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
