import {closeSync} from 'node:fs'
import {isatty} from 'node:tty'
import {Config, Errors, run} from '@oclif/core'
import {asProblem, codeOf, messageOf, type Problem} from './model/problem'
import {exitCodes} from './model/run-end'
import {cli, printable} from './model/text'
import {enterNamedFolder, pasteable} from './system/named-folder'

const placeholderShell = 'unknown-shell'
const readerLeft: readonly string[] = ['EPIPE', 'ECONNRESET', 'ENOTCONN', 'EOF']

export async function main(entryUrl: string): Promise<void> {
  outliveOutput()
  outliveTerminal()
  // Most schemas are used too seldom to repay compiling them. zod reads this as it loads, before any is made.
  Object.assign(globalThis, {__zod_globalConfig: {jitless: true}})
  try {
    // Without -C, so that a run which starts itself again does not follow a relative one twice.
    process.argv.push(...enterNamedFolder(process.argv.splice(2)))
    // An agent may stop its dev server by ending every process named `node`.
    process.title = [cli, ...process.argv.slice(2, 3).filter((word) => /^[a-z]+$/.test(word))].join(' ')
    setPlaceholderShell()
    await run(process.argv.slice(2), entryUrl)
  } catch (error) {
    const problem = error instanceof Errors.CLIError ? await badUsage(error, entryUrl) : asProblem(error)
    const stack = error instanceof Error ? error.stack : messageOf(error)
    const text = problem ? `Error: ${problem.message}\n${problem.nextStep}` : `This is a bug in ${cli}:\n${stack}`
    process.stderr.write(`${printable(pasteable(text))}\n`)
    process.exitCode = problem?.exitCode ?? exitCodes.fault
  }
}

async function badUsage(error: Error, entryUrl: string): Promise<Problem> {
  const {habitProblem} = await import('./ui/habits/advice')
  const {usageProblem} = await import('./ui/usage-problem')
  setPlaceholderShell()
  const argv = process.argv.slice(2)
  const config = await Config.load(entryUrl)
  return habitProblem(argv, config) ?? usageProblem(error, argv, config)
}

/**
 * Without SHELL, oclif looks for the user's shell whenever it loads its config. That starts PowerShell on Windows, and
 * throws for a user with no name, as in `docker run --user`.
 */
function setPlaceholderShell(): void {
  process.env.SHELL ||= placeholderShell
}

/** oclif's `preparse` hook (see package.json): the config is loaded, and the command has started no child yet. */
export function removePlaceholderShell(): void {
  if (process.env.SHELL === placeholderShell) delete process.env.SHELL
}

/** Output that cannot be written ends no run. Unless its reader has merely left, the command fails once it is over. */
function outliveOutput(): void {
  let failure: Error | undefined
  for (const stream of [process.stdout, process.stderr]) {
    // oclif's own listener rethrows.
    stream.removeAllListeners('error').on('error', (error: Error) => {
      if (!stream.isTTY && !readerLeft.includes(codeOf(error) ?? '')) failure ??= error
    })
  }
  process.once('exit', (exitCode) => {
    if (!failure) return
    const nextStep = 'Free some disk space, or send the output elsewhere. The command itself ran to its end.'
    process.stderr.write(`Error: The output could not be written: ${failure.message}\n${nextStep}\n`)
    if (exitCode === exitCodes.done) process.exitCode = exitCodes.fault
  })
}

function outliveTerminal(): void {
  const terminals = [0, 1, 2].filter(isatty)
  process.once('exit', () => {
    // Node aborts if it cannot restore the settings of a terminal that has hung up, but passes over a closed one.
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor)
  })
}
