const rewriting = [
  /\s--(fix(-only)?|write|apply(-unsafe)?|auto-?correct(-all)?|in-place|update(-?snapshots?)?|snapshot-update|test-update-snapshots|bless)(=true)?(\s|$)/i,
  /\b(prettier|gofmt|gofumpt|goimports|shfmt)\b.*\s-l?w\b/,
  /\b(jest|vitest|ava|bun test|playwright|(react-scripts|craco) test)\b.*\s-u\b/,
  /\b(rubocop\b.*\s-[aAx]|(sed|perl|clang-format)\b.*\s-p?i)\b/,
  /(^|xargs (-\S+ )*|-exec )(black|isort|oxfmt|pint|php-cs-fixer fix|rector|(cargo( \+\S+)?|go|deno|zig|dprint|taplo|terraform) fmt|(ruff|mix|dart|dotnet|swift) format)(?![\w-])(?!.*\s(--?(check|diff|dry-run|test|verify-no-changes)|lint|--output[= ]none|-o none))/,
  // Most of pre-commit's hooks mend what they find, and its config does not say which.
  /^(pre-commit|prek|lint-staged|automd|doctoc|phpcbf|pyupgrade|go get|go generate|cargo fix|dart fix|go mod tidy(?!.*-diff))(\s|$)/,
  /\b(spotless:?apply|ktlintFormat|rubocop:auto)/i,
]

const watching = [
  /\s--watch(All)?(?![= ]false)(=true)?(\s|$)/,
  /^(tsc|vitest|mocha|ava|rollup|webpack|babel)\b.*\s-w(\s|$)/,
  /^vitest\s+(watch|dev|--ui)\b/,
  /^(nodemon|tsc-watch|watchexec|ptw|(tsx|cargo|dotnet) watch|cypress open|mix test\.watch)\b/,
  /^ng test\b(?!.*--(no-watch|watch[= ]false))/,
  /^karma start\b(?!.*--single-run)/,
  /\brun\s+\S*watch\b/,
]

const publishing = [
  /^(?!echo)[\w./-]+( run)?( -\S+)* (publish|deploy|release|upload|push)(\s|$)/,
  /^(git (commit|add|checkout|reset|clean|stash)|semantic-release|gh-pages|codecov|coveralls|sudo)\b/,
]

/** Whether a command, from its program on, rewrites files, never ends or acts beyond the checkout. */
export function hasSideEffects(command: string): boolean {
  return [...rewriting, ...watching, ...publishing].some((pattern) => pattern.test(command))
}
