import {type CheckerId, checkers} from '../../model/ignore-advice'
import {valueAt} from '../../project/json-file'
import {homeName} from '../../project/locate'
import type {Layout} from './list-edit'
import type {Place} from './place'

/** A way to tell a tool to skip our folder. `file` is in the place where the tool was found, unless it is `ours`. */
export type IgnoreRule =
  | {kind: 'line'; file: string; entry: string}
  | {kind: 'list'; file: string; path: string[]; entry: string; layout: Layout}
  | {kind: 'ours'; file: string; entry: string}

interface Context {
  /** Our folder is kept out of git, and only ways of the kind `ours` are taken. */
  local: boolean
  /** Every place, nearest first. */
  places: readonly Place[]
}

/** The ways, best first. Undefined if the tool is not used in this place, or does not see our folder anyway. */
type Tool = (place: Place, context: Context) => IgnoreRule[] | undefined

const anywhere = `**/${homeName}`
const line = (file: string): IgnoreRule => ({kind: 'line', file, entry: `${homeName}/`})
const ours = (file: string, entry: string): IgnoreRule => ({kind: 'ours', file, entry})
const list = (file: string | undefined, path: string[], entry: string, width: number, tabWidth = 2): IgnoreRule[] =>
  file ? [{kind: 'list', file, path, entry, layout: {width, tabWidth}}] : []

const runs = (id: CheckerId, place: Place): boolean => checkers[id].named.test(place.commands)
const passes = (place: Place, program: string, flag: string): boolean =>
  new RegExp(String.raw`\b${program}\b[^&|;\n]* ${flag}`).test(place.commands)
const numberOr = (fallback: number, ...values: unknown[]): number =>
  values.find((value) => typeof value === 'number') ?? fallback

/** A config inside our folder comes first where the tool's own has many formats, or a layout that the tool checks. */
export const tools: Record<CheckerId, Tool> = {
  prettier(place) {
    const isSetUp = place.find(/^(\.prettier(rc.*|ignore)|prettier\.config\..*)$/) || 'prettier' in place.manifest
    if (!isSetUp && !runs('prettier', place)) return undefined
    // Prettier has no switch for a folder, but it leaves Markdown without a pragma alone.
    const off = '{"requirePragma": true, "overrides": [{"files": "*", "options": {"parser": "markdown"}}]}'
    return [
      ...(passes(place, 'prettier', String.raw`--ignore-path(?![^&|;\n]*[ =](\./)?\.prettierignore)`)
        ? []
        : [line('.prettierignore')]),
      ...(passes(place, 'prettier', '--(no-)?config[ =]') ? [] : [ours('.prettierrc', off)]),
    ]
  },

  biome(place, {places}) {
    const file = place.find(/^biome\.jsonc?$/)
    if (!file && !runs('biome', place)) return undefined
    if (!isBiome1(places)) return [ours('biome.json', '{"root": false, "files": {"includes": ["!**"]}}')]
    const config = file && place.json(file)
    const setting = (fallback: number, key: string): number =>
      numberOr(fallback, valueAt(config, 'json', 'formatter', key), valueAt(config, 'formatter', key))
    return list(file, ['files', 'ignore'], homeName, setting(80, 'lineWidth'), setting(2, 'indentWidth'))
  },

  markdownlintCli2(place) {
    const isSetUp = place.find(/^\.markdownlint-cli2\./) || 'markdownlint-cli2' in place.manifest
    if (!isSetUp && !runs('markdownlintCli2', place)) return undefined
    return [ours('.markdownlint-cli2.jsonc', '{"ignores": ["**"]}')]
  },

  markdownlint(place, {local}) {
    if (!place.find(/^\.markdownlintignore$/) && !runs('markdownlint', place)) return undefined
    // It enters a hidden folder only when told to, or when a commit hook names the files.
    return local && !passes(place, 'markdownlint', String.raw`(-d|--dot)\b`) ? undefined : [line('.markdownlintignore')]
  },

  dprint(place, {local}) {
    const file = place.find(/^\.?dprint\.jsonc?$/)
    if (local || (!file && !runs('dprint', place))) return undefined
    const config = file && place.json(file)
    return list(
      file,
      ['excludes'],
      anywhere,
      numberOr(120, valueAt(config, 'json', 'lineWidth'), valueAt(config, 'lineWidth')),
    )
  },

  deno(place, {local}) {
    const file = place.find(/^deno\.jsonc?$/)
    if (!file && !runs('deno', place)) return undefined
    if (local) return [ours('.gitignore', '*')]
    return list(file, ['exclude'], anywhere, numberOr(80, valueAt(file && place.json(file), 'fmt', 'lineWidth')))
  },

  oxfmt(place, {local}) {
    if (local || (!place.find(/^(\.oxfmtrc|oxfmt\.config)\./) && !runs('oxfmt', place))) return undefined
    return passes(place, 'oxfmt', '--ignore-path') ? [] : [line('.prettierignore')]
  },

  cspell(place) {
    const isSetUp = place.find(/^\.?cspell\.(config\.)?(jsonc?|ya?ml|toml|[cm]?[jt]s)$/i) || 'cspell' in place.manifest
    return isSetUp || runs('cspell', place) ? [ours('cspell.json', '{"enabled": false}')] : undefined
  },

  // Its config is a program, which cannot be edited safely.
  eslint(place) {
    const file = place.find(/^eslint\.config\.[cm]?[jt]s$/)
    const config = file ? place.text(file) : ''
    const readsOurFiles = /@eslint\/(json|markdown)|eslint-plugin-(jsonc?|markdown|mdx)|@antfu\/eslint-config/
    return readsOurFiles.test(config) && !config.includes(homeName) ? [] : undefined
  },
}

/** By the version that is installed, else the one asked for, else what the config looks like. */
function isBiome1(places: readonly Place[]): boolean {
  const configs = places.flatMap((place) => ['biome.json', 'biome.jsonc'].map((file) => place.json(file)))
  const version = [
    ...places.map((place) => place.json('node_modules/@biomejs/biome/package.json').version),
    ...places.flatMap(({manifest}) =>
      [manifest.devDependencies, manifest.dependencies].map((versions) => versions['@biomejs/biome']),
    ),
    ...configs.map(({$schema}) => $schema),
  ].flatMap((text) => String(text).match(/(\d+)\.\d/)?.[1] ?? [])[0]
  if (version) return version === '1'
  return configs.some((config) => config.organizeImports ?? valueAt(config, 'files', 'ignore'))
}
