import {platform} from '../../system/platform/current'
import {type Ecosystem, type Task, when} from './ecosystem'
import {type Folder, stringsIn, tableAt} from './folder'

const marker = /^(pyproject\.toml|setup\.(py|cfg)|(tox|pytest)\.ini|Pipfile|requirements.*\.txt|conftest\.py)$/
const runners = {'uv.lock': 'uv run ', 'poetry.lock': 'poetry run ', 'pdm.lock': 'pdm run ', Pipfile: 'pipenv run '}

export const python: Ecosystem = {
  name: 'python',
  marker,
  tools: [
    ['types', /^(mypy|pyright|basedpyright|ty check|pyrefly check)(?= |$)/],
    ['lint', /^(ruff check|flake8|pylint)(?= |$)/],
    ['format', /^(ruff format|black|isort)(?= |$)/],
    ['test', /^(pytest|unittest)(?= |$)/],
  ],
  launcher,
  usual,
}

function launcher(folder: Folder): string {
  const {inVenv, onPath} = platform.python
  const found = folder.upwards().flatMap((each) => Object.entries(runners).filter(([file]) => each.has(file)))
  return found[0]?.[1] ?? `${folder.has(inVenv) ? inVenv : onPath} -m `
}

/** Settings for a tool may serve only an editor or a hook, so the project must also depend on it. */
function usual(folder: Folder): (string | string[])[] {
  const settings = folder
    .list()
    .filter((name) => marker.test(name))
    .map((name) => folder.text(name))
    .join('\n')
  const dependsOn = (tool: string): boolean => new RegExp(`(^|["'])${tool}(["']|\\s*[=<>~@[]|$)`, 'm').test(settings)
  const ruff = settings.includes('[tool.ruff') || folder.has('ruff.toml', '.ruff.toml')
  const mypy = /^\[(tool\.)?mypy\]/m.test(settings) || folder.has('mypy.ini')
  const mypyKnowsFiles =
    'files' in tableAt(folder.data('pyproject.toml'), 'tool', 'mypy') || /^files *=/m.test(folder.text('mypy.ini'))
  return [
    when(ruff && dependsOn('ruff'), 'ruff check .'),
    when(mypy && dependsOn('mypy'), mypyKnowsFiles ? 'mypy' : 'mypy .'),
    [
      'tox',
      'nox',
      ...when(/\bpytest\b/.test(settings) || folder.has('pytest.ini', 'conftest.py', 'tests', 'test'), 'pytest'),
    ],
  ]
}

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
