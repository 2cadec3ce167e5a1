import {randomUUID} from 'node:crypto'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {type Ending, type Launch, supervise, type Watch} from '../system/supervise'
import type {Access, Sandbox} from './sandbox'

/**
 * Runs inside every sandbox. Its first line of input brings the folder, the variables and the command's own input,
 * which a container would not inherit and `ps` must not show. The end of its input means that we have gone, which a
 * container would not notice. Its last words tell the command's exit code from the wrapper's.
 */
const shim = [
  'IFS= read -r ralph_line || exit 125',
  `ralph_nl='\n'`,
  'eval "$ralph_line" || exit 125',
  'exec 3<&0',
  '{ read -r ralph_line; kill -s KILL 0; } <&3 >/dev/null 2>&1 & exec 3<&-',
  // A command that signals its own group on its way out must not end this shell.
  'trap : HUP INT TERM',
  'printf %s "$ralph_input" 2>/dev/null | "$@"',
  'ralph_code=$?',
  'echo "$ralph_mark$ralph_code" >&2',
  'exit $ralph_code',
].join('; ')

/** Like `supervise`, in a sandbox. Throws if it was the sandbox that failed, and not the command. */
export async function superviseInside(sandbox: Sandbox, access: Access, launch: Launch, watch: Watch): Promise<Ending> {
  const mark = `${randomUUID()}:`
  const inner = {...launch, command: 'sh', args: ['-c', shim, 'sh', launch.command, ...launch.args]}
  const wrapped = await sandbox.wrap(inner, access)
  let exitCode: number | undefined
  const lastWords: string[] = []
  const onLine: Watch['onLine'] = (line, stream) => {
    const [text = '', code] = line.split(mark)
    if (code !== undefined) exitCode = Number.parseInt(code, 10)
    if (code !== undefined && !text) return
    if (stream === 'stderr' && lastWords.push(text.slice(0, 500)) > 5) lastWords.shift()
    watch.onLine(text, stream)
  }
  const ending = await supervise({...wrapped, stdin: firstLine(launch, mark), holdStdin: true}, {...watch, onLine})
  if (ending.how !== 'exited' && ending.how !== 'not-started') return ending
  if (exitCode !== undefined) return {how: 'exited', exitCode, status: `exit code ${exitCode}`}
  throw new Problem(
    [`Cannot run a command in ${sandbox.name(access.agent?.id)} (${ending.status}).`, ...lastWords].join('\n'),
    `${sandbox.advice}. Then run the command again.`,
    exitCodes.fault,
  )
}

function firstLine({cwd, env, stdin = ''}: Launch, mark: string): string {
  const quoted = (text: string): string =>
    `'${text.replaceAll('\0', '').replaceAll("'", `'\\''`).replaceAll('\n', `'"$ralph_nl"'`)}'`
  // Only what we set: the user's own PATH or HOME would be wrong in a container.
  const exports = Object.entries(env).flatMap(([name, value]) =>
    value !== undefined && /^[A-Za-z_]\w*$/.test(name) && (name.startsWith('RALPH_') || value !== process.env[name])
      ? `export ${name}=${quoted(value)}`
      : [],
  )
  return `${[`ralph_mark=${mark}`, `ralph_input=${quoted(stdin)}`, `cd ${quoted(cwd)}`, ...exports].join(' && ')}\n`
}
