import {type Folder, stringsIn, tableAt} from './folder'
import type {Task} from './task'

/** tox and nox build an environment for each Python, which is slow, so only the commands within them count. */
export function pythonTasks(folder: Folder, command: string): Task[] {
  const program = command.match(/^(tox|nox)(\s|$)/)?.[1]
  if (!program) return []
  const names = command.match(/ (?:-e|-s|--session)[ =]?([\w,.-]+)/)?.[1]?.split(',') ?? defaultNames(folder)
  return names.map((name) => ({
    name,
    folder,
    script: program === 'tox' ? toxScript(folder, name) : noxScript(folder, name),
  }))
}

/** The empty name stands for the tests. */
function defaultNames(folder: Folder): string[] {
  const list = folder.text('tox.ini').match(/^env_?list *=(.*(?:\n[ \t].*)*)/m)?.[1] ?? ''
  return ['', ...(list.match(/[\w-]+/g) ?? [])]
}

function toxScript(folder: Folder, name: string): string {
  const sections = folder.text('tox.ini').split(/^(?=\[)/m)
  const inIni = (title: string): string | undefined =>
    sections.find((section) => section.startsWith(`[${title}]`))?.match(/^commands *=(.*(?:\n+[ \t].*)*)/m)?.[1]
  const tox = tableAt(folder.data('tox.toml'), 'env_run_base').commands
    ? folder.data('tox.toml')
    : tableAt(folder.data('pyproject.toml'), 'tool', 'tox')
  const lists = tableAt(tox, 'env', name).commands ?? tableAt(tox, 'env_run_base').commands
  const script =
    inIni(`testenv:${name}`) ??
    inIni('testenv') ??
    [lists]
      .flat()
      .map((words) => stringsIn(words).join(' '))
      .join('\n')
  return script.replace(/\{env_?python\}/g, 'python').replace(/\{posargs:([^{}]*)\}/g, '$1')
}

function noxScript(folder: Folder, name: string): string {
  const sessions = folder.text('noxfile.py').split(/^def /m)
  const wanted = sessions.filter((session) =>
    name ? session.startsWith(`${name.replace(/-\d.*/, '')}(`) : /^tests?\(/.test(session),
  )
  const calls = [...wanted.join('').matchAll(/session\.run\(((?:\s*["'][^"']*["'],?)+)/g)]
  return calls.map(([, words = '']) => words.replace(/["'],?\s*/g, ' ').trim()).join('\n')
}
