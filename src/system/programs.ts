import {resolve} from 'node:path'
import which from 'which'
import {supervise} from './supervise'

export function findProgram(name: string): string | undefined {
  const found = which.sync(name, {nothrow: true})
  return found ? resolve(found) : undefined
}

/** The version number that `--version` prints, if it prints one. */
export async function versionOf(
  program: string,
  env: NodeJS.ProcessEnv,
  start = supervise,
): Promise<string | undefined> {
  let version: string | undefined
  const onLine = (line: string, stream: string): void => {
    if (stream === 'stdout') version ??= line.match(/\d+\.\d+(?:[\w.+-]*\w)?/)?.[0]
  }
  await start({command: program, args: ['--version'], cwd: process.cwd(), env}, {timeoutMs: 20_000, onLine})
  return version
}
