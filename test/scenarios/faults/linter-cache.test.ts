import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'

const note = 'echo "$PWD cache=$GOLANGCI_LINT_CACHE" >> "$STAND_IN/caches"'
const until = (id) => `until test -e "$STAND_IN/at-${id}"; do sleep 0.05; done`

test("each worktree has a golangci-lint cache of its own, and the checkout keeps the user's", async () => {
  const project = plannedProject([{id: 'a'}, {id: 'b', dependsOn: []}], {qualityGates: [note]})
  const meet = (id, other) => ({sh: `${note}; touch ${id} "$STAND_IN/at-${id}"; ${until(other)}`})
  project.script({a: meet('a', 'b'), b: meet('b', 'a')})
  for (const command of ['build --parallel 2', 'doctor']) await project.cli(command)
  const seen = project.sh('sort -u ../caches').split('\n')
  const worktrees = seen.filter((line) => line.includes('/worktrees/')).map((line) => line.split(' '))
  expect(seen).toContain(`${project.dir} cache=`)
  expect(worktrees.length).toBeGreaterThan(1)
  expect(new Set(worktrees.map(([dir]) => dir)).size).toBe(worktrees.length)
  expect(new Set(worktrees.map(([, cache]) => cache)).size).toBe(worktrees.length)
})
