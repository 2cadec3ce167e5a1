import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {parse} from 'jsonc-parser'
import * as z from 'zod'
import {readText} from '../../system/files'

const manifestSchema = z
  .object({packageManager: z.string().catch(''), scripts: z.record(z.string(), z.string().catch('')).catch({})})
  .catch({packageManager: '', scripts: {}})

const lockfiles = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
}

/** One gate from each row: the first script that can serve. A build stands in for a missing type check. */
const scriptNames = [
  ['typecheck', 'type-check', 'check-types', 'check:types', 'tsc', 'build'],
  ['lint', 'check'],
  ['test', 'test:ci', 'test:run', 'test:unit'],
]

const placeholder = /no test specified/
const watching = [
  /--watch(All)?(=true)?(\s|$)/,
  /\b(tsc|vitest|mocha|ava|rollup|webpack|babel)\b[^&|;]*\s-w(\s|$)/,
  /\bvitest\s+(watch|dev|--ui)\b/,
  /\b(nodemon|tsc-watch|tsx watch|cypress open)\b/,
  /\bng test\b(?!.*--(no-watch|watch[= ]false))/,
  /\brun\s+\S*watch\b/,
]
const watchesOutsideCi = /\b(react-scripts|craco) test\b/

/** `root` is as far up as a workspace's lockfile may lie. */
export function packageGates(dir: string, root: string): string[] {
  const {scripts} = manifestIn(dir)
  const manager = packageManagerOf(dir, root)
  return scriptNames.flatMap((names) => {
    const name = names.find((candidate) => canServe(scripts[candidate]))
    if (!name) return []
    // `bun test` is Bun's own runner, not the script.
    const command = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`
    return watchesOutsideCi.test(scripts[name] ?? '') ? `CI=true ${command}` : command
  })
}

function canServe(script = ''): boolean {
  const command = script.replace(/--watch(All)?[= ]false/g, '--no-watch')
  return command.trim() !== '' && ![placeholder, ...watching].some((pattern) => pattern.test(command))
}

function packageManagerOf(dir: string, root: string): string {
  const declared = manifestIn(dir).packageManager.match(/^(npm|pnpm|yarn|bun)\b/)?.[0]
  const locked = Object.entries(lockfiles).find(([, names]) => names.some((name) => existsSync(join(dir, name))))?.[0]
  return declared ?? locked ?? (dir === root || dir === dirname(dir) ? 'npm' : packageManagerOf(dirname(dir), root))
}

function manifestIn(dir: string): z.infer<typeof manifestSchema> {
  return manifestSchema.parse(parse(readText(join(dir, 'package.json')) ?? ''))
}
