import {findProgram} from './platform/find-program'
import type {Command} from './platform/platform'
import {supervise} from './supervise'

/** The first of these whose program is installed. */
export function firstInstalled(choices: readonly Command[]): Command | undefined {
  for (const choice of choices) {
    const command = findProgram(choice.command)
    if (command) return {...choice, command}
  }
  return undefined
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
