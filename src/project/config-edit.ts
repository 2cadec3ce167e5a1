import {writeWhole} from '../system/files'
import {parseLayer, settingsPath, tokenIn} from './config'
import {editJson, parseJson, valueAt} from './json-file'
import {fileNames, type Project, pathOf, shown} from './locate'
import {readUserFile} from './user-file'

export const ownerOnly = 0o600

/** Sets keys such as `agents.plan.model`, or removes them for undefined. Comments and other keys stay. */
export function editConfig(file: string, changes: Record<string, unknown>, mode?: number): void {
  const text = readUserFile(file)?.trimEnd() || '{}'
  const at = settingsPath(parseJson({name: shown(file), text}))
  const edited = Object.entries(changes).reduce((result, [key, value]) => {
    const path = [...at, ...key.split('.')]
    // Set first, because the library cannot remove a key whose parent is missing.
    const present = editJson(withoutNullParent(result, path), path, value ?? null)
    return value === undefined ? editJson(present, path, undefined) : present
  }, text)
  writeWhole(file, edited + (text.includes('\r\n') ? '\r\n' : '\n'), mode)
}

export function editLocalConfig(project: Project, changes: Record<string, unknown>): void {
  ignorePrivateFiles(project)
  editConfig(pathOf(project, 'localConfig'), changes, ownerOnly)
}

/** A 1.x project, or a hand-made one, may not have these lines yet. */
function ignorePrivateFiles(project: Project): void {
  const file = pathOf(project, 'gitignore')
  const text = readUserFile(file) ?? ''
  const lines = text.split(/\r?\n/)
  const missing = [fileNames.localConfig, `${fileNames.logs}/`].filter((line) => !lines.includes(line))
  if (missing.length > 0) writeWhole(file, `${[text.trimEnd(), ...missing].join('\n').trimStart()}\n`)
}

/** Moves a bot token out of the shared config, and returns what to tell the user if there was one. */
export function moveTokenToLocalConfig(project: Project): string | undefined {
  const tokenOf = (file: string): string | undefined =>
    tokenIn(parseLayer({name: shown(file), text: readUserFile(file) ?? ''}).settings)
  const token = tokenOf(pathOf(project, 'config'))
  if (!token) return undefined
  const key = 'notifications.telegram.botToken'
  editLocalConfig(project, {[key]: tokenOf(pathOf(project, 'localConfig')) ?? token})
  editConfig(pathOf(project, 'config'), {[key]: undefined})
  return `Moved the Telegram bot token from ${fileNames.config} to ${fileNames.localConfig}, which git ignores. If it was ever committed, revoke it with @BotFather.`
}

/** Before an agent runs, no secret may be where git would commit it. Returns what to tell the user. */
export function protectSecrets(project: Project): string[] {
  const moved = moveTokenToLocalConfig(project)
  if (readUserFile(pathOf(project, 'localConfig')) !== undefined) ignorePrivateFiles(project)
  return moved ? [moved] : []
}

/** `"agents": null` reads as a missing key, so it must be writable like one. */
function withoutNullParent(text: string, path: string[]): string {
  const parsed = parseJson({name: '', text})
  const depth = path.findIndex((_, index) => index > 0 && valueAt(parsed, ...path.slice(0, index)) === null)
  return depth === -1 ? text : editJson(text, path.slice(0, depth), {})
}
