import {randomUUID} from 'node:crypto'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {type Ending, type Launch, type Speaker, supervise, type Watch} from '../system/supervise'
import type {Access, Sandbox} from './sandbox'

/**
 * Runs inside every sandbox. Its first line of input brings the folder, the variables and the command's own input,
 * which a container would not inherit and `ps` must not show. The end of its input means that we have gone, which a
 * container would not notice. Its last words tell the command's exit code from the wrapper's.
 */
const opening = ['IFS= read -r ralph_line || exit 125', `ralph_nl='\n'`, 'eval "$ralph_line" || exit 125']
// A command that signals its own group on its way out must not end this shell.
const outliveSignals = 'trap : HUP INT TERM'
const tellExitCode = 'ralph_code=$?; echo "$ralph_mark$ralph_code" >&2; exit $ralph_code'
const shim = [
  ...opening,
  'exec 3<&0',
  '{ read -r ralph_line; kill -s KILL 0; } <&3 >/dev/null 2>&1 & exec 3<&-',
  outliveSignals,
  'printf %s "$ralph_input" 2>/dev/null | "$@"',
  tellExitCode,
].join('; ')

/** Passes further lines on to the command. One empty line ends the command's input, and the next lets the shim exit. */
const relay = [
  "trap '' PIPE",
  'ralph_next() { IFS= read -r ralph_line || kill -s KILL 0; [ -n "$ralph_line" ]; }',
  `while ralph_next; do printf '%s\\n' "$ralph_line"; done`,
  'exec >&-',
  'while ralph_next; do :; done',
].join('; ')
const relayingShim = [
  ...opening,
  outliveSignals,
  `{ exec 2>/dev/null; ${relay}; } | { ${outliveSignals}; "$@"; ${tellExitCode}; }`,
].join('; ')

/** Like `supervise`, in a sandbox. Throws if it was the sandbox that failed, and not the command. */
export async function superviseInside(sandbox: Sandbox, access: Access, launch: Launch, watch: Watch): Promise<Ending> {
  const mark = `${randomUUID()}:`
  const script = watch.speaker ? relayingShim : shim
  const inner = {...launch, command: 'sh', args: ['-c', script, 'sh', launch.command, ...launch.args]}
  const wrapped = await sandbox.wrap(inner, access)
  let exitCode: number | undefined
  const lastWords: string[] = []
  const speaker = watch.speaker && relayed(watch.speaker)
  const onLine: Watch['onLine'] = (line, stream) => {
    const [text = '', code] = line.split(mark)
    if (code !== undefined) {
      exitCode = Number.parseInt(code, 10)
      speaker?.release()
      if (!text) return
    }
    if (stream === 'stderr' && lastWords.push(text.slice(0, 500)) > 5) lastWords.shift()
    watch.onLine(text, stream)
  }
  const ending = await supervise(
    {...wrapped, stdin: firstLine(launch, mark), holdStdin: true},
    {...watch, onLine, speaker},
  )
  if (ending.how !== 'exited' && ending.how !== 'not-started') return ending
  if (exitCode !== undefined) return {how: 'exited', exitCode, status: `exit code ${exitCode}`}
  throw new Problem(
    [`Cannot run a command in ${sandbox.name(access.agent?.id)} (${ending.status}).`, ...lastWords].join('\n'),
    `${sandbox.advice}. Then run the command again.`,
    exitCodes.fault,
  )
}

function relayed(speaker: Speaker): Speaker & {release(): void} {
  let sendEmptyLine = (): void => {}
  return {
    start({writeLine}) {
      sendEmptyLine = () => writeLine('')
      speaker.start({writeLine, end: sendEmptyLine})
    },
    cancel: () => speaker.cancel(),
    release() {
      // The command's input may not have been ended yet.
      sendEmptyLine()
      sendEmptyLine()
    },
  }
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
