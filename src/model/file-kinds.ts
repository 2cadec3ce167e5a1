import {isLockfile} from './lockfiles'

const outputFolder =
  /(^|\/)(node_modules|bower_components|vendor|Pods|dist|build|_build|out|obj|target|coverage|htmlcov|deps|logs?|te?mp|\.?venv|site-packages|__pycache__|[^/]*\.egg-info|[^/]*cache|\.(tox|nox|next|nuxt|svelte-kit|turbo|yarn|gradle|build|dart_tool|terraform|nyc_output|hypothesis))\//
const outputFile =
  /\.(log|pid|lock|tmp|swp|pyc|class|o|a|so|dll|exe|map|d\.[cm]?ts|tsbuildinfo)$|cache$|(^|\/)\.(DS_Store|coverage)$/
const code =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|go|rs|java|kts?|scala|clj|rb|php|cs|fs|swift|dart|exs?|erl|hs|ml|lua|pl|r|zig|c|h|cc|cpp|hpp|m|sh|sql|proto)$/i
const data = /\.(json|ya?ml|toml|xml|html|s?css|md|txt|csv|snap|hbs)$/i
/** Settings of one person or one tool. */
const personal = /(^|\/)\.|\.local\./

/** Whether a path, by its name alone, is what a build or a tool writes and can write again. A folder ends in a slash. */
export function isBuildOutput(path: string): boolean {
  return outputFolder.test(path) || outputFile.test(path)
}

/** Compilers leave these beside their output, whatever the folder is called. */
export function marksCompiledFolder(path: string): boolean {
  return /\.(map|d\.[cm]?ts|class|o)$/.test(path)
}

/** What a file that git ignores seems to be, if it is something that a project would commit. */
export function sourceKind(path: string): 'code' | 'data' | undefined {
  if (isBuildOutput(path) || isLockfile(path) || personal.test(path)) return undefined
  if (code.test(path)) return 'code'
  return data.test(path) ? 'data' : undefined
}
