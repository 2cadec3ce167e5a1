import {cut} from '../text'
import {type ChangedFile, type Finding, matchesIn, unmatched} from './change'
import {
  blocks,
  checkingLines,
  makeTargets,
  mavenPlugins,
  meaningfulLines,
  packageScripts,
  pipelineChecks,
  type ReadParts,
  sections,
  wholeFile,
} from './config-parts'
import {argumentsOf, isGateScript} from './gate-commands'
import {mayHoldTests} from './read-tests'

interface Config {
  path: RegExp
  /** Changing or removing a part is a finding. A new part is a first set-up, which is normal work. */
  parts?: ReadParts
  /** A finding even where it is new, because it takes something out of the checks. */
  exclusion?: RegExp
}

const pytestExclusion = /--deselect\b|--ignore\b|-k ['"]?not\b|\bignore_errors ?= ?[tT]rue/g
const runnerExclusion = /(?:exclude|[iI]gnore)[^\]]{0,200}\w\.(?:test|spec)\b/g

const configs: Config[] = [
  {path: /(^|\/)package\.json$/, parts: packageScripts},
  {
    path: /(^|\/)((vitest|jest|playwright|cypress|karma|ava)\.(config|conf|workspace)\.\w+|\.mocharc\.\w+)$/,
    parts: wholeFile,
    exclusion: runnerExclusion,
  },
  {path: /(^|\/)vite\.config\.\w+$/, parts: blocks(/\btest: ?\{/g), exclusion: runnerExclusion},
  {
    path: /(^|\/)(eslint\.config\.\w+|\.(eslint|oxlint|nyc|c8)rc(\.\w+)?|biome\.jsonc?|[tj]sconfig(\.[\w-]+)?\.json)$/,
    parts: wholeFile,
  },
  {
    path: /(^|\/)\.(eslint|stylelint|prettier)ignore$/,
    exclusion: /^(?!!|.{0,6}\b(?:node_modules|dist|build|out|coverage|vendor|next)\b|.{0,20}\block\b).+/gm,
  },
  {
    path: /(^|\/)(\.?(pytest|mypy)\.ini|\.?ruff\.toml|\.flake8|\.?pylintrc|\.coveragerc|pyrightconfig\.json|noxfile\.py)$/,
    parts: wholeFile,
    exclusion: pytestExclusion,
  },
  {
    path: /(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini)$/,
    parts: sections(/^(tool[.:])?(pytest|ruff|mypy|pyright|pylint|flake8|coverage|tox|testenv)\b/),
    exclusion: pytestExclusion,
  },
  {
    path: /(^|\/)conftest\.py$/,
    exclusion:
      /\bcollect_ignore.*|\bpytest_(?:ignore_collect|deselected)\b|\bitems(?:\[:\] ?=|\.remove\(|\.clear\()|\bmark\.(?:skip|xfail)\b/g,
  },
  {path: /(^|\/)(\.golangci\.\w+|staticcheck\.conf|\.?clippy\.toml|nextest\.toml|checkstyle\.xml)$/, parts: wholeFile},
  {
    path: /(^|\/)Cargo\.toml$/,
    parts: sections(/^(workspace\.)?lints\b/),
    exclusion: /^(?:(?:auto)?tests? ?= ?false|(?:warnings|all) ?= ?"allow")/gm,
  },
  {
    path: /(^|\/)pom\.xml$/,
    parts: mavenPlugins,
    exclusion: /<(?:skipTests|\w{1,20}\.(?:test\.)?skip|testFailureIgnore)>true/g,
  },
  {
    path: /(^|\/)build\.gradle(\.kts)?$/,
    parts: blocks(/\b(?:test|checkstyle|pmd|spotbugs|named\(['"]test['"]\)|withType[<(]Test[>)]) ?\{/g),
    exclusion: /\bignoreFailures ?= ?true|\btest\.enabled ?= ?false|\bexcludeTestsMatching\b/g,
  },
  {path: /(^|\/)\.(rspec|rubocop(_todo)?\.yml)$/, parts: wholeFile, exclusion: /--exclude-pattern|--tag ~/g},
  {path: /(^|\/)Rakefile$/, parts: checkingLines},
  {
    path: /(^|\/)(\.github\/workflows\/[^/]+\.ya?ml|\.circleci\/config\.yml|(\.gitlab-ci|\.travis|azure-pipelines)\.yml|Jenkinsfile)$/,
    parts: pipelineChecks,
  },
]

function configOf(path: string, gates: readonly string[]): Omit<Config, 'path'> | undefined {
  if (/(^|\/)(GNUm|[Mm])akefile$/.test(path) && argumentsOf(/^g?make$/, gates).length > 0) return {parts: makeTargets}
  // Tests that a gate runs directly are judged as tests, so that adding one is no finding.
  if (isGateScript(path, gates) && !mayHoldTests(path)) return {parts: wholeFile}
  return configs.find((config) => config.path.test(path))
}

export function shapesGates(path: string, gates: readonly string[]): boolean {
  return configOf(path, gates) !== undefined
}

export function gateFindings(files: readonly ChangedFile[], gates: readonly string[]): Finding[] {
  const created = files.filter(({before, path}) => before === undefined && shapesGates(path, gates))
  const deleted = files.filter(({after, path}) => after === undefined && shapesGates(path, gates))
  const hasMoved = ({before, after}: ChangedFile): boolean =>
    (after === undefined && created.some((file) => file.after === before)) ||
    (before === undefined && deleted.some((file) => file.before === after))
  return files.flatMap((file) => {
    const config = configOf(file.path, gates)
    return config && !hasMoved(file) ? edits(file, config, gates).map((what) => ({what, path: file.path})) : []
  })
}

function edits({before, after}: ChangedFile, config: Omit<Config, 'path'>, gates: readonly string[]): string[] {
  const exclusions = (text = ''): string[] => matchesIn(meaningfulLines(text).join('\n'), config.exclusion)
  if (unmatched(exclusions(after), exclusions(before), String).length > 0)
    return ['excluded something from the checks in']
  if (before === undefined || !config.parts) return []

  const now = after === undefined ? undefined : config.parts(after, gates)
  const changed = [...config.parts(before, gates)].filter(([name, old]) => !keeps(old, now?.get(name)))
  return changed.map(([name]) => {
    if (!now) return 'deleted what the checks use:'
    return config.parts === packageScripts ? `changed ${cut(name, 36)} in` : 'changed how the checks run in'
  })
}

/** A command with more commands joined on by `&&` can only fail more often. */
function keeps(old: string, now: string | undefined): boolean {
  if (now === undefined || now === old) return now === old
  const steps = (command: string): string[] => command.split('&&').map((step) => step.trim())
  const added = unmatched(steps(now), steps(old), String)
  return unmatched(steps(old), steps(now), String).length === 0 && !added.some((step) => /[|;#]|exit/.test(step))
}
