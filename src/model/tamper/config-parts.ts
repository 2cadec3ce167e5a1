import {argumentsOf} from './gate-commands'
import {endOfBrackets, unformatted} from './source'

/** The parts of a file that bear on the checks, by name. */
export type Parts = Map<string, string>
export type ReadParts = (text: string, gates: readonly string[]) => Parts

export function meaningfulLines(text: string): string[] {
  return text.split('\n').filter((line) => !/^\s*(#|\/\/|$)/.test(line))
}

export function wholeFile(text: string): Parts {
  const lines = meaningfulLines(text).filter((line) => !line.includes('$schema'))
  return new Map([['', unformatted(lines.join(''))]])
}

/** Each line that runs a check is a part, so new steps and version bumps change none. */
export function checkingLines(text: string): Parts {
  const lines = meaningfulLines(text)
    .filter((line) => !/^[\s-]*(name|uses|image|runs-on|needs|key|path):|\binstall\b/.test(line))
    .filter((line) =>
      /\b((py|vi)?test|jest|rspec|\w{0,9}lint|(type)?check|tsc|mypy|ruff|clippy|vet|rubocop|verify)\b(?!:$)/.test(line),
    )
  return new Map(lines.map((line) => [unformatted(line.replace(/^[\s-]*(run:)?/, '')), '']))
}

export function pipelineChecks(text: string): Parts {
  const parts = checkingLines(text)
  const waivers = meaningfulLines(text).filter((line) =>
    /\b(continue-on-error|allow_failure): true|\bif: false/.test(line),
  )
  return parts.size > 0 ? parts.set('waivers', String(waivers.length)) : parts
}

/** The sections of a TOML or INI file. */
export function sections(wanted: RegExp): ReadParts {
  return (text) => {
    const parts: Parts = new Map()
    let section = ''
    for (const line of meaningfulLines(text)) {
      const header = /^\[{1,2}([\w.:-]+)\]/.exec(line)?.[1]
      if (header) section = header
      else if (wanted.test(section)) parts.set(section, (parts.get(section) ?? '') + unformatted(line))
    }
    return parts
  }
}

/** The blocks in braces that `opening` starts. */
export function blocks(opening: RegExp): ReadParts {
  return (text) => {
    const code = meaningfulLines(text).join('\n')
    const parts: Parts = new Map()
    let end = 0
    for (const {index} of code.matchAll(opening)) {
      if (index < end) continue
      end = endOfBrackets(code, index, '{}')
      parts.set(unformatted(code.slice(index, end)), '')
    }
    return parts
  }
}

export function mavenPlugins(text: string): Parts {
  const plugins = text
    .split('<plugin>')
    .slice(1)
    .map((rest) => rest.split('</plugin>', 1)[0] ?? '')
  return new Map(
    plugins
      .filter((plugin) => /surefire|failsafe|checkstyle|spotbugs|pmd|jacoco/.test(plugin))
      .map((plugin) => [unformatted(plugin.replace(/<version>[^<]*<\/version>/g, '')), '']),
  )
}

const packageRunner = /^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all|turbo)$/
const checkingScripts = ['test', 'lint', 'typecheck', 'type-check', 'check']
const toolSettings = ['jest', 'mocha', 'ava', 'c8', 'nyc', 'eslintConfig', 'eslintIgnore', 'xo']

export function packageScripts(text: string, gates: readonly string[]): Parts {
  const manifest = objectIn(text)
  const scripts = new Map<string, unknown>(Object.entries(manifest.scripts ?? {}))
  const namedBy = (lines: readonly string[]): string[] =>
    argumentsOf(packageRunner, lines)
      .flat()
      .flatMap((word) =>
        word.endsWith(':*') ? [...scripts.keys()].filter((name) => name.startsWith(word.slice(0, -1))) : word,
      )

  const parts: Parts = new Map()
  const used = new Set([...checkingScripts, ...namedBy(gates)])
  for (const name of used) {
    const body = scripts.get(name)
    if (typeof body !== 'string' || body.includes('no test specified')) continue
    parts.set(`the ${name} script`, body)
    for (const next of [`pre${name}`, `post${name}`, ...namedBy([body])]) used.add(next)
  }
  for (const tool of toolSettings)
    if (tool in manifest) parts.set(`the ${tool} settings`, JSON.stringify(manifest[tool]))
  return parts
}

function objectIn(json: string): Record<string, unknown> {
  try {
    return {...JSON.parse(json)}
  } catch {
    return {}
  }
}

/** The targets that the gates reach, and the variables that those use. */
export function makeTargets(text: string, gates: readonly string[]): Parts {
  const bodies = new Map<string, string>()
  let firstTarget: string | undefined
  let current = ''
  for (const line of meaningfulLines(text)) {
    const [, name, operator] = /^([\w./-]+)[ \t]*([:?+]?=|:)/.exec(line) ?? []
    if (name) current = name
    if (operator === ':' && !current.startsWith('.')) firstTarget ??= current
    bodies.set(current, `${bodies.get(current) ?? ''} ${line}`)
  }

  const used = new Set(
    argumentsOf(/^g?make$/, gates).flatMap((words) => {
      const targets = words.filter((word) => bodies.has(word))
      return targets.length > 0 ? targets : (firstTarget ?? [])
    }),
  )
  const parts: Parts = new Map()
  for (const name of used) {
    const body = bodies.get(name) ?? ''
    // A list of source files grows with the project.
    parts.set(name, unformatted(body.replace(/(?<!\S)[\w/-]+\.(?:c|cc|cpp|h|o)(?!\S)/g, '')))
    for (const word of body.match(/[\w./-]+/g) ?? []) if (bodies.has(word)) used.add(word)
  }
  return parts
}
