import {spawnSync} from 'node:child_process'
import {dirname} from 'node:path'
import {variablesToCarry} from './bare-environment'
import {platform} from './platform/current'

/** Asking can take a second, and a run looks for its agent several times. */
const answers = new Map<string, string>()

/** What `--help` prints. The program may be anything, so it gets no secret and is started away from the project. */
export function helpOf(program: string): string {
  const help = answers.get(program) ?? ask(program)
  answers.set(program, help)
  return help
}

function ask(program: string): string {
  const start = platform.startable({command: program, args: ['--help']})
  if ('refusal' in start) return ''
  const {status, stdout} = spawnSync(start.command, start.args, {
    cwd: dirname(program),
    env: variablesToCarry(process.env),
    encoding: 'utf8',
    timeout: 20_000,
    killSignal: 'SIGKILL',
    windowsHide: true,
    windowsVerbatimArguments: start.verbatim,
  })
  return status === 0 ? stdout : ''
}
