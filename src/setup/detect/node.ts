import type {Ecosystem} from './ecosystem'
import {inEveryMember, packageBinary, packageManagerOf} from './package-scripts'

/** One gate from each row. A build stands in for a missing type check. */
const scriptNames = [
  ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types', 'tsc', 'build'],
  ['lint', 'check'],
  ['format:check', 'check:format', 'fmt:check', 'prettier:check'],
  ['test', 'test:ci', 'test:run', 'test:unit'],
]

export const node: Ecosystem = {
  name: 'node',
  marker: /^package\.json$/,
  tools: [
    ['types', /^(tsc|tsgo|vue-tsc|svelte-check|tsd|tstyche|flow check)(?= |$)/],
    ['lint', /^(eslint|oxlint|xo|standard|stylelint|knip|markdownlint(-cli2)?|biome (check|ci|lint)|next lint)(?= |$)/],
    ['format', /^(prettier(?=.* (-c|-l|--check|--list-different)\b)|biome format|dprint check|oxfmt)/],
    [
      'test',
      /^vitest(?= |$)(?! bench)/,
      (folder, command) =>
        `${packageBinary(folder)} ${/ run( |$)/.test(command) ? command : command.replace('vitest', 'vitest run')}`,
    ],
    ['test', /^node(?=.* --test( |$))/, (_, command) => command],
    ['test', /^bun test/, (folder, command) => (packageManagerOf(folder) === 'bun' ? command : '')],
    ['test', /^(jest|_?mocha|ava|tap|tape|uvu|borp|jasmine)(?= |$)/],
  ],
  launcher: (folder) => `${packageBinary(folder)} `,
  usual: (folder) =>
    scriptNames.map((names) => [
      ...names.map((name) => `npm run ${name}`),
      ...names.flatMap((name) => inEveryMember(folder, name) ?? []),
    ]),
}
