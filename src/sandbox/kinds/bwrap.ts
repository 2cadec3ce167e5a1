import {existsSync, mkdirSync, writeFileSync} from 'node:fs'
import {homedir} from 'node:os'
import {delimiter, dirname, join, resolve} from 'node:path'
import {Problem} from '../../model/problem'
import type {StateFolder} from '../../model/state-folder'
import {listFolder, stampOf} from '../../system/files'
import {findProgram} from '../../system/platform/find-program'
import {isWithin} from '../../system/platform/paths'
import type {Sandbox, Site} from '../sandbox'
import {cacheHome, credentials, packageCaches, runtimeFolders} from './host-paths'
import {mountArguments, realPath} from './mounts'

const isolation = [
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
  ...['--unshare-pid', '--unshare-ipc', '--die-with-parent', '--new-session'],
  // Root would otherwise keep the right to undo the mounts.
  ...['--cap-drop', 'ALL'],
]
const unset = ['SSH_AUTH_SOCK', 'DISPLAY', 'WAYLAND_DISPLAY', 'DBUS_SESSION_BUS_ADDRESS', 'TMUX']
/** The files for which `{}` would not do. */
const emptySettings: Record<string, string> = {
  'mcp.json': '{"mcpServers": {}}\n',
  'mcp-config.json': '{"mcpServers": {}}\n',
  'lsp-config.json': '{"lspServers": {}}\n',
  'models.json': '{"providers": {}}\n',
}

/** bubblewrap: the machine as it is, read-only but for what a task needs, and without the user's keys. */
export function bwrap({settings, dir, root, env}: Site): Sandbox {
  const program = findProgram('bwrap')
  if (!program) {
    throw new Problem(
      'The sandbox bwrap is not installed.',
      'On Linux, install it, as with `sudo apt install bubblewrap`. Elsewhere choose --sandbox sbx or command.',
    )
  }
  const absolute = (path: string): string => resolve(dir, path.replace(/^~(?=\/|$)/, homedir()))
  // A path in the tree is writable already, and may be a link that an agent left there.
  const outside = settings.allowWrite.map(absolute).filter((path) => !isWithin(root, path))
  const allowed = outside.map((path) => realPath(path) ?? missing(path))
  const hide = settings.hide.map(absolute)
  const searched = (env.PATH ?? '').split(delimiter).filter((path) => path.startsWith('/'))
  const cache = cacheHome(env)
  for (const folder of [cache, join(homedir(), '.npm')]) if (existsSync(dirname(folder))) makeFolder(folder)

  return {
    advice: 'Check that you may create user namespaces, which Ubuntu 24.04 and most containers forbid by default',
    name: () => 'the sandbox bwrap',
    wrap(launch, {tree, writable, readOnly, readable, secrets, agent}) {
      const state = agent?.state ?? []
      for (const folder of state) prepare(folder)
      const inState = (key: 'settings' | 'unshared'): string[] =>
        state.flatMap((folder) => (folder[key] ?? []).map((name) => join(folder.path, name)))
      const cached = listFolder(cache).map((name) => join(cache, name))
      // What is in a tree is there anyway, and may be an agent's link to something hidden.
      const beyond = (paths: readonly string[]): string[] => paths.filter((path) => !isWithin(tree, path))
      const needed = beyond([homedir(), ...searched, ...readable])
      const hiddenHere = hide.flatMap((path) => (isWithin(root, path) ? [path, tree + path.slice(root.length)] : path))
      const rules = {
        readable: [...needed.flatMap(topOfTemp), ...beyond(readable), ...cached],
        private: ['/tmp', cache, ...runtimeFolders(env), ...inState('unshared')],
        writable: [tree, ...writable, ...packageCaches(env), ...state.map(({path}) => path), ...allowed],
        readOnly: [...readOnly, ...inState('settings')],
        hidden: [
          ...credentials(env).filter((path) => !allowed.includes(realPath(path) ?? '')),
          ...hiddenHere,
          ...secrets,
        ],
      }
      const args = [
        ...isolation,
        ...mountArguments(rules, [...searched, ...cached]),
        ...unset.flatMap((name) => ['--unsetenv', name]),
        ...['--setenv', 'TMPDIR', '/tmp', '--chdir', launch.cwd, '--', launch.command, ...launch.args],
      ]
      return {...launch, command: program, args}
    },
  }
}

function missing(path: string): never {
  throw new Problem(`sandbox.allowWrite: there is no ${path}.`, 'Create it, or correct the config.')
}

/** /tmp is emptied, but a home folder or a program that lives there has to stay. */
function topOfTemp(path: string): string[] {
  return [path, realPath(path)].flatMap((each) => each?.match(/^\/tmp\/[^/]+/)?.[0] ?? [])
}

function makeFolder(path: string): void {
  mkdirSync(path, {recursive: true, mode: 0o700})
}

/** Only what exists can be mounted read-only, so a missing setting is made, empty. */
function prepare({path, settings = [], unshared = []}: StateFolder): void {
  makeFolder(path)
  for (const name of [...settings, ...unshared]) {
    const file = resolve(path, name)
    if (stampOf(file)) continue
    if (name.endsWith('/')) makeFolder(file)
    else writeFileSync(file, emptySettings[name] ?? (name.endsWith('.json') ? '{}\n' : ''), {mode: 0o600})
  }
}
