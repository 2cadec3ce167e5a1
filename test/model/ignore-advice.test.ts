import {expect, test} from 'vitest'
import {ignoreAdvice} from '../../src/model/ignore-advice'

test.each([
  ['npx prettier --check .\n[warn] .ralph-wiggum/config.json', /Prettier.*\.prettierignore.*init -f -y/],
  ['npm run lint\n> prettier -c . && eslint .\n[warn] .ralph-wiggum/a.md', /Tell Prettier/],
  ['npm run lint\n> prettier -c . && markdownlint-cli2 .\n.ralph-wiggum/a.md:1 MD041', /Tell markdownlint-cli2/],
  ['make check\n.ralph-wiggum/config.json format\nRun biome to mend it', /Biome.*files\.includes/],
  ['eslint .\n.ralph-wiggum/a.md', /^Tell ESLint(?!.*init -f)/],
  ['./check.sh\n.ralph-wiggum/a.md has no licence', /^Add \.ralph-wiggum\/ to what that gate's tool ignores/],
])('%j is advised %s', (text, advice) => {
  expect(ignoreAdvice(text)).toMatch(advice)
})
