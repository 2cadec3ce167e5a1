import {expect, it} from 'vitest'
import {buildCommand, repeatable} from '../../src/model/build-flags'

it.each([
  [['--once', '--retry', '--task=a', '--allow-dirty', '--json', '--detach'], [], '--detach'],
  [['--parallel=4', "--model=it's $new"], [], `--parallel 4 --model 'it'\\''s $new'`],
  [['--push', '--', '--once', 'a b'], ['--retry'], "--push --retry -- --once 'a b'"],
  [['--spec=cart', '--plan', '--audit', '--review'], ['--task=-a'], '--review --task=-a'],
  [['--branch=old', '--worktree'], ['--worktree', '--branch=new'], '--worktree --branch new'],
])('repeats %j with %j', (flags, added, expected) => {
  expect(buildCommand(repeatable(flags), ...added)).toBe(`ralph-wiggum-cli build ${expected}`)
})
