import {platform} from '../../system/platform/current'
import {type Ecosystem, when} from './ecosystem'
import {type Folder, tableAt} from './folder'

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
