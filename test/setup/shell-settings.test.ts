// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell scripts
import {expect, test} from 'vitest'
import {shellSettings} from '../../src/setup/shell-settings'

test.each([
  ['A=10 # tries', '10'],
  ['export A="npm test -- --grep \\"a # b\\""\r\n', 'npm test -- --grep "a # b"'],
  ["# don't\ndeclare -r B=1; A='echo $HOME'", 'echo $HOME'],
  ['A="${A:-npm run lint}"', 'npm run lint'],
  ['A=${A:-"npm test"}', 'npm test'],
  [': "${A:=5}"', '5'],
  ['A=1\nA=${A:-2}\n# A=3', '1'],
  ['A=1\nA=2', '2'],
  ['A = true', 'true'],
  ['A="lint && \\\ntest"', 'lint && test'],
  ['if x; then\n  B=1\nfi\nA=', ''],
  ['A=$(nproc --all)', undefined],
  ['A="`id`"', undefined],
  ['A="$B test"', undefined],
  ['A=npm test', undefined],
  ['A="npm test', undefined],
  ['B="npm test\nA=true\nC="x"', undefined],
  ['A=1\nA+=0', undefined],
  ['A=1\nif [ -n "$CI" ]; then\n  A=2\nfi', undefined],
  ['A=1\n[ -n "$CI" ] && A=2', undefined],
])('%j sets A to %j', (text, value) => {
  expect([...shellSettings(text)]).toContainEqual(['A', value])
})
