import {posix} from 'node:path'
import {isLockfile} from '../../model/lockfiles'
import {languageOf} from '../../model/tamper/languages'

/** A `harness` file may be what runs the tests, and may as well be the work: a manifest, say, or a script. */
export type FileRole = 'test' | 'harness' | 'work'

const testFolder =
  /(^|\/)(tests?|specs?|e2e|cypress|test[-_]?(data|utils?|helpers?|support)|__(tests|mocks|snapshots|fixtures)__|[^/]+\.Tests?)\//i
const testName = /[._-](test|spec)\.\w+$|(^|\/)(test[-_][^/]*|conftest\.py)$|\.(snap|golden|bats|feature)$/
const checkName = /(^|[._-])(tests?|checks?|verify|smoke)([._-]|$)/i
const manifest =
  /^(package\.json|Cargo\.toml|go\.mod|pyproject\.toml|setup\.(cfg|py)|requirements.*\.txt|Gemfile|composer\.json|mix\.exs|pom\.xml|.*\.(gradle(\.kts)?|csproj))$/
const runnerSettings =
  /^(Makefile|[Jj]ustfile|Rakefile|Taskfile\.ya?ml|CMakeLists\.txt|(pytest|tox)\.ini|\.rspec|\.mocharc.*|phpunit\.xml.*|tsconfig.*\.json|(vite|vitest|jest|playwright|cypress|babel)\..*|setupTests\..*)$/
const supportFolder = /(^|\/)(fixtures?|mocks?|fakes?|testing)\//
const scriptPlace = /(^|\/)(scripts?|tools|bin|ci)\/|\.(sh|bash|ps1)$/
const launcher =
  /^(\w+=.*|-.*|env|exec|source|\.|(ba|z|da)?sh|pwsh|node|npx|tsx|deno|bun|uv|poetry|run|go|python[\d.]*|pytest|ruby|perl|php)$/

/** `path` and `scripts` are from the repository's root. */
export function roleOf(path: string, scripts: readonly string[]): FileRole {
  const name = posix.basename(path)
  if (testFolder.test(path) || testName.test(path) || languageOf(path)?.testFile.test(path)) return 'test'
  if (scripts.includes(path)) return checkName.test(name) ? 'test' : 'harness'
  if (isLockfile(path) || manifest.test(name) || runnerSettings.test(name) || supportFolder.test(path)) return 'harness'
  return scriptPlace.test(path) && checkName.test(name) ? 'harness' : 'work'
}

/** What the commands execute, directly or through a package's script. A file that they only read is not among it. */
export function scriptsRunBy(commands: readonly string[], packageScripts: Record<string, unknown> = {}): string[] {
  const words = new Set(commands.flatMap(wordsOf))
  const called = Object.entries(packageScripts).flatMap(([name, script]) => (words.has(name) ? String(script) : []))
  return [...commands, ...called]
    .flatMap((command) => command.split(/[;&|()\n]+/))
    .flatMap((part) => wordsOf(part).find((word) => !launcher.test(posix.basename(word))) ?? [])
}

function wordsOf(command: string): string[] {
  return [...command.matchAll(/"([^"]*)"|'([^']*)'|[^\s;&|]+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  )
}
