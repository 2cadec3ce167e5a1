import {type Check, checksIn, ecosystemsOf} from './checks'
import {ciCommands} from './ci'
import {kinds} from './ecosystem'
import {Folder} from './folder'

/** The checks that the project in `dir` runs. It reads files and runs nothing. */
export function detectGates(dir: string, root: string = dir): string[] {
  const folder = new Folder(dir, root)
  const inCi = ciCommands(folder).flatMap((command) => checksIn(folder, command))
  const usual = usualChecks(folder).map(({calls: _, ...check}) => check)
  // CI that runs no tests of an ecosystem mostly runs them in a way that cannot be read here.
  const isTested = ({ecosystem}: Check): boolean =>
    inCi.some((check) => check.kind === 'test' && (!ecosystem || (check.ecosystem ?? ecosystem) === ecosystem))
  const checks = withoutRepeats([...inCi, ...usual.filter((check) => !isTested(check))])
  return checks.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind)).map(({gate}) => gate)
}

function usualChecks(folder: Folder): Check[] {
  const firstOf = (commands: string | string[]): Check[] =>
    [commands]
      .flat()
      .map((command) => checksIn(folder, command))
      .find((checks) => checks.length > 0) ?? []
  const targets = [['typecheck'], ['lint'], ['test', 'check']].flatMap((names) =>
    firstOf(names.flatMap((name) => ['make', 'just', 'task'].map((runner) => `${runner} ${name}`))),
  )
  const ofEcosystems = ecosystemsOf(folder).flatMap(({usual}) => usual(folder).flatMap(firstOf))
  // Beside an ecosystem, a target whose tools are unknown mostly wraps the same commands.
  return ofEcosystems.length > 0 ? [...targets.filter(({ecosystem}) => ecosystem), ...ofEcosystems] : targets
}

/**
 * CI calls one tool in many ways, for other versions and platforms. The first call stands for them all, but a task
 * that calls it differently, such as a second suite, is a check of its own.
 */
function withoutRepeats(checks: Check[]): Check[] {
  const seen = new Set<string>()
  return checks.filter(({gate, tools, calls = []}) => {
    const isNew = !seen.has(gate) && [...tools, ...calls].some((name) => !seen.has(name))
    for (const name of [gate, ...tools, ...calls]) seen.add(name)
    return isNew
  })
}
