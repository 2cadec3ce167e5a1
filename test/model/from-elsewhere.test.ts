import {expect, test} from 'vitest'
import {aimedAt} from '../../src/model/from-elsewhere'

// ^ marks where the folder goes.
test.each([
  'Run `ralph-wiggum-cli^ build`, or `git^ log`.',
  'Follow it: ralph-wiggum-cli^ status, or ralph-wiggum-cli^ logs',
  "To commit your specs: git^ add -- a && git^ commit -m 'chore: git add' && git^ stash -u",
  '`git^ diff-tree -p a b | git^ apply --index`',
  String.raw`To carry on: ralph-wiggum-cli^ build --gate 'echo '\''x'\'' && git diff --exit-code' --task a`,
  'Error: git refuses the name. Upgrade ralph-wiggum-cli. Building ralph-wiggum-cli with claude',
  'Next: ralph-wiggum-cli -C /other status && git -C /other log',
])('%s', (marked) => {
  expect(aimedAt('/my $& shop', marked.replaceAll('^', ''))).toBe(marked.replaceAll('^', () => " -C '/my $& shop'"))
})
