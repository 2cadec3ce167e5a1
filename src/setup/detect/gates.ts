import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {readText} from '../../system/files'
import {platform} from '../../system/platform/current'
import {packageGates} from './package-gates'

const pythonFiles = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'tox.ini',
  'pytest.ini',
  'Pipfile',
  'requirements.txt',
  'requirements-dev.txt',
]
const pythonRunners = {
  'uv.lock': 'uv run ',
  'poetry.lock': 'poetry run ',
  'pdm.lock': 'pdm run ',
  Pipfile: 'pipenv run ',
}

/** The checks that the project in `dir` seems to have. It reads files and runs nothing. */
export function detectGates(dir: string, root: string = dir): string[] {
  const gates = [
    ...packageGates(dir, root),
    ...(has(dir, 'Cargo.toml') ? ['cargo test'] : []),
    ...(has(dir, 'go.mod') ? ['go vet ./...', 'go test ./...'] : []),
    ...pythonGates(dir),
  ]
  // Beside those, a Makefile mostly wraps the same commands.
  return gates.length > 0 ? gates : makeGates(dir)
}

function pythonGates(dir: string): string[] {
  if (!has(dir, ...pythonFiles, 'conftest.py')) return []
  const settings = pythonFiles.map((name) => readText(join(dir, name)) ?? '').join('\n')
  const runner = Object.entries(pythonRunners).find(([file]) => has(dir, file))?.[1]
  const {inVenv, onPath} = platform.python
  const command = (tool: string): string =>
    runner ? runner + tool : `${has(dir, inVenv) ? inVenv : onPath} -m ${tool}`
  const uses = {
    'ruff check .': settings.includes('[tool.ruff') || has(dir, 'ruff.toml', '.ruff.toml'),
    'mypy .': /^\[(tool\.)?mypy\]/m.test(settings) || has(dir, 'mypy.ini'),
    pytest: /\bpytest\b/.test(settings) || has(dir, 'pytest.ini', 'conftest.py', 'tests', 'test'),
  }
  return Object.entries(uses).flatMap(([tool, used]) => (used ? command(tool) : []))
}

function makeGates(dir: string): string[] {
  const makefile = ['GNUmakefile', 'makefile', 'Makefile'].map((name) => readText(join(dir, name))).find(Boolean) ?? ''
  const targets = [...makefile.matchAll(/^(\w[\w .-]*):(?!:?=)/gm)].flatMap((rule) => rule[1]?.split(' ') ?? [])
  return [['lint'], ['test', 'check']]
    .flatMap((names) => names.find((name) => targets.includes(name)) ?? [])
    .map((target) => `make ${target}`)
}

function has(dir: string, ...names: string[]): boolean {
  return names.some((name) => existsSync(join(dir, name)))
}
