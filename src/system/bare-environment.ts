import {statSync} from 'node:fs'
import {delimiter, dirname, isAbsolute} from 'node:path'
import {unlessFails} from '../model/problem'

type Variables = Record<string, string>

const plainSettings =
  /^(USER|LOGNAME|LANG|LANGUAGE|LC_\w+|XDG_\w+_HOME|RALPH_\w+_BINARY|RALPH_TELEGRAM_CHAT_ID|NO_PROXY)$/i
const optOuts = /DO_NOT_TRACK|TELEMETRY|NO_UPDATE|^(CLAUDE_CODE_)?DISABLE_/
const proxies = /^(HTTPS?|ALL)_PROXY$/i
/** These end with the terminal or the login, or would point git at one repository. */
const ofThisSession =
  /^(_|PWD|OLDPWD|INIT_CWD|TMP|TEMP|TMPDIR|XDG_RUNTIME_DIR|XAUTHORITY|(npm|SSH|VSCODE|RALPH)_\w+|GIT_(?!CONFIG_|SSL_|SSH$)\w+)$/

/**
 * What finds programs and their settings, and can be no secret: the PATH, the language, a proxy without a password, an
 * opt-out of telemetry, and each variable that only names files or folders, such as HOME and CLAUDE_CONFIG_DIR.
 */
export function variablesToCarry(env: NodeJS.ProcessEnv): Variables {
  const isCarried = (name: string, value: string): boolean => {
    if (plainSettings.test(name)) return true
    if (optOuts.test(name) && /^([01]|true|false|on|off)$/i.test(value)) return true
    if (proxies.test(name)) return !value.includes('@')
    return !/^path$/i.test(name) && !ofThisSession.test(name) && value.split(delimiter).every(isFileOrFolder)
  }
  const carried = Object.entries(env).flatMap(([name, value]) =>
    value && isCarried(name, value) ? [[name, value]] : [],
  )
  // Node's own folder comes last, for a version manager whose entry ends with the shell.
  const folders = [...(env.PATH ?? '').split(delimiter), dirname(process.execPath)].filter(isAbsolute)
  return {...Object.fromEntries(carried), PATH: [...new Set(folders)].join(delimiter)}
}

function isFileOrFolder(path: string): boolean {
  const stats = isAbsolute(path) ? unlessFails(() => statSync(path)) : undefined
  return stats !== undefined && (stats.isFile() || stats.isDirectory())
}

/** Runs `step` as if this process had been started with only these variables. */
export async function withOnlyVariables<Result>(env: NodeJS.ProcessEnv, step: () => Promise<Result>): Promise<Result> {
  const before = {...process.env}
  setEnvironment(env)
  return step().finally(() => setEnvironment(before))
}

/** In place, since only then does the system see it too. */
function setEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) delete process.env[name]
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value
}
