import {cli} from './text'

/** The tools that `init` can tell to skip our folder: how a command or an output names each, and how to do it by hand. */
export const checkers = {
  prettier: {name: 'Prettier', named: /\bprettier\b|\bpretty-quick\b/i, how: 'add `.ralph-wiggum/` to .prettierignore'},
  biome: {
    name: 'Biome',
    named: /\bbiome\b|\bultracite\b/i,
    how: 'add `"!**/.ralph-wiggum"` to `files.includes` in biome.json (in Biome 1, `".ralph-wiggum"` to `files.ignore`)',
  },
  markdownlintCli2: {
    name: 'markdownlint-cli2',
    named: /\bmarkdownlint-cli2\b/i,
    how: 'add `"**/.ralph-wiggum/**"` to `ignores` in its .markdownlint-cli2 file',
  },
  markdownlint: {
    name: 'markdownlint',
    named: /(?<!\.)\bmarkdownlint\b(?!-cli2| v\d)/i,
    how: 'add `.ralph-wiggum/` to .markdownlintignore',
  },
  dprint: {name: 'dprint', named: /\bdprint\b/i, how: 'add `"**/.ralph-wiggum"` to `excludes` in dprint.json'},
  deno: {name: 'deno fmt', named: /\bdeno fmt\b/i, how: 'add `"**/.ralph-wiggum"` to `exclude` in deno.json'},
  oxfmt: {name: 'oxfmt', named: /\boxfmt\b/i, how: 'add `.ralph-wiggum/` to .prettierignore, which it reads too'},
  cspell: {name: 'CSpell', named: /\bcspell\b/i, how: 'add `".ralph-wiggum"` to `ignorePaths` in its config'},
  eslint: {
    name: 'ESLint',
    named: /\beslint\b/i,
    how: "add `{ignores: ['**/.ralph-wiggum/']}` to the list in eslint.config.js",
  },
} as const

export type CheckerId = keyof typeof checkers

/** One sentence on how to make a gate's tool skip our folder. */
export function ignoreAdvice(commandAndOutput: string): string {
  // A script may name several tools. The one that failed is most likely the last that was named before our folder.
  const untilOurs = commandAndOutput.split('.ralph-wiggum')[0] ?? ''
  const checker = lastNamed(untilOurs) ?? lastNamed(commandAndOutput)
  if (!checker) return "Add .ralph-wiggum/ to what that gate's tool ignores, in its ignore file or its config."
  const init = checker === checkers.eslint ? '' : `, or let \`${cli} init -f -y\` do it`
  return `Tell ${checker.name} to skip .ralph-wiggum/: ${checker.how}${init}.`
}

function lastNamed(text: string): (typeof checkers)[CheckerId] | undefined {
  const places = Object.values(checkers).flatMap((checker) =>
    [...text.matchAll(new RegExp(checker.named, `${checker.named.flags}g`))].map(({index}) => ({checker, index})),
  )
  // ESLint reads our files only with a plugin, so any other tool is the likelier one.
  const likely = places.filter(({checker}) => checker !== checkers.eslint)
  return (likely.length > 0 ? likely : places).sort((a, b) => a.index - b.index).at(-1)?.checker
}
