import {expect, it} from 'vitest'
import {jsonLines, plannedProject} from '../../support/scratch'

const free = (...ids) => ids.map((id) => ({id, dependsOn: []}))
const until = (path) => `until test -e "$STAND_IN/${path}"; do sleep 0.05; done`
const lets = (...names) => `cd "$STAND_IN"; touch ${names.join(' ')}`

/** A task's gate notes the tasks in its tree, such as `b:ab`, and then does what `rules` says for that. */
function queueOf(ids: string, rules: Record<string, string>, limits = {}, tasks = free(...ids)) {
  const cases = Object.entries(rules).map(([pattern, sh]) => `${pattern}) ${sh};;`)
  const gate = `[ -z "$RALPH_TASK_ID" ] && exit 0; at=$RALPH_TASK_ID:$(ls ? | tr -d '\\n')
    echo $at >> "$STAND_IN/gated"; touch "$STAND_IN/gating-$RALPH_TASK_ID" "$STAND_IN/$at"; case $at in ${cases.join(' ')} esac`
  const project = plannedProject(tasks, {
    qualityGates: [gate],
    limits: {parallelGates: 4, attemptsPerTask: 1, ...limits},
  })
  const inOrder = [...ids].map((id, index) => [
    id,
    {sh: `touch ${id}; ${index ? until(`gating-${ids[index - 1]}`) : ''}`},
  ])
  const turns = Object.fromEntries(inOrder)
  return Object.assign(project.script(turns), {
    turns,
    gated: () => project.read('../gated').trim().split('\n'),
    build: (flags = '') => project.cli(`build --parallel ${ids.length}${flags}`),
    parked: (id) => project.sh(`git diff --name-only $(git merge-base main ralph/parked/${id}) ralph/parked/${id}`),
  })
}

it('gates each task once, on top of those ahead and while they are gated, and lands them in order', async () => {
  const project = queueOf('abc', {'a:a': until('c-passed'), 'c:abc': lets('c-passed')})
  const {exitCode, all} = await project.build()
  expect(exitCode, all).toBe(0)
  expect(project.gated()).toEqual(['a:a', 'b:ab', 'c:abc'])
  expect(project.log()).toEqual(['start', 'feat: build a', 'feat: build b', 'feat: build c'])
  expect(project.sh('git ls-tree --name-only HEAD~1; git status --porcelain; git branch')).toBe(
    '.ralph-wiggum\nREADME.md\na\nb\n* main',
  )
  expect(project.statuses()).toEqual(['completed', 'completed', 'completed'])
  expect(all).not.toMatch(/Committed on/)
})

it('ends the gates behind a task that fails, and runs them without it and without what they left', async () => {
  const junk = 'touch junk; echo more >> README.md; sleep 300'
  const project = queueOf('abc', {'a:a': `${until('gating-c')}; false`, 'b:ab|c:abc': junk})
  expect((await project.build()).exitCode).toBe(3)
  expect(project.gated().sort()).toEqual(['a:a', 'b:ab', 'b:b', 'c:abc', 'c:bc'])
  expect(project.statuses()).toEqual(['failed', 'completed', 'completed'])
  expect(project.calls()).toHaveLength(3)
  expect(project.sh('git ls-files ":!.ralph-wiggum"; cat README.md')).toBe('README.md\nb\nc\n# Shop')
})

it('does not blame a task that is red first, for the fault of one ahead', async () => {
  const project = queueOf('abc', {
    'a:a': `${until('c:ac')}; false`,
    'b:ab': `${until('gating-c')}; false`,
    'c:a*': 'sleep 300',
  })
  await project.build()
  expect(project.statuses()).toEqual(['failed', 'completed', 'completed'])
  expect(project.calls()).toHaveLength(3)
})

it('spends the try of a task that is red alone, and parks none of the work that was ahead of it', async () => {
  const project = queueOf('ab', {'a:a': until('gating-b'), 'b:*': 'false'})
  await project.build()
  expect(project.gated()).toEqual(['a:a', 'b:ab', 'b:b'])
  expect(project.tasks().b.blockedReason).not.toContain('together')
  expect([project.calls().length, project.parked('b')]).toEqual([2, 'b'])
})

it('lands a task that conflicted only with one that then failed', async () => {
  const project = queueOf('abc', {'a:a': `${until('gating-c')}; false`})
  const waits = `until grep -qs '"taskId":"b","stage":"queued"' "${project.dir}"/.git/ralph-wiggum/project/runs/*/journal.jsonl; do sleep 0.05; done`
  const edits = (id) => ({sh: `echo ${id} > README.md; ${project.turns[id].sh}`})
  project.script({a: edits('a'), b: edits('b'), c: {sh: `touch c; ${waits}`}})
  await project.build()
  expect(project.statuses()).toEqual(['failed', 'completed', 'completed'])
  expect([project.calls().length, project.read('README.md')]).toEqual([3, 'b\n'])
})

it.each([
  ['a gate', {'a:a': `${until('gating-b')}; echo tidy > a`}, 'true'],
  [
    'a hook',
    {'a:a': until('gating-b')},
    'if git diff --cached --name-only | grep -qx a; then echo tidy > a; git add a; fi',
  ],
])('gates those behind again when %s rewrites the work ahead', async (_, rules, hook) => {
  const project = queueOf('ab', {...rules, 'b:ab': 'grep -q tidy a || sleep 300'})
  project.write('.git/hooks/pre-commit', `#!/bin/sh\n${hook}`, 0o755)
  expect((await project.build()).exitCode).toBe(0)
  expect([project.calls().length, project.git('show', 'HEAD~1:a')]).toEqual([2, 'tidy'])
})

it('goes on without a task that is skipped while it is gated', async () => {
  const project = queueOf('ab', {'a:a|b:ab': 'sleep 300'})
  const build = project.build()
  await project.waitFor('../gating-b')
  await project.cli('task skip a')
  expect((await build).exitCode).toBe(0)
  expect([project.statuses(), project.has('a')]).toEqual([['skipped', 'completed'], false])
  expect(project.sh('git log --all --format=%s -- a')).toBe('Park a')
})

it.each(['SIGINT', 'SIGKILL'])('parks only its own work for each queued task after %s', async (signal) => {
  const project = queueOf('abc', {'a:a|c:abc': 'test -e "$STAND_IN/again" || sleep 300'})
  const build = project.build()
  await project.waitFor('../gating-c')
  build.kill(signal)
  await build
  project.write('../again', '').script({'*': {say: 'Later.\n<TASK_BLOCKED reason="later">', sh: 'true'}})
  await project.build()
  expect([...'abc'].map(project.parked)).toEqual(['a', 'b', 'c'])
  expect(project.sh('git log --format=%s --branches')).not.toContain('feat:')
})

it('lands what is queued when a cap is reached', async () => {
  // Any two of the workers may get the attempts.
  const project = queueOf('abc', {'?:?': until('second'), '?:??': lets('second')})
  project.script(Object.fromEntries([...'abc'].map((id) => [id, {sh: `touch ${id}`}])))
  expect((await project.build(' -n 2')).exitCode).toBe(4)
  expect(project.statuses().sort()).toEqual(['completed', 'completed', 'pending'])
})

it('runs one gate or verify at a time with parallelGates 1', async () => {
  const alone = 'mkdir "$STAND_IN/busy" || touch "$STAND_IN/clash"; sleep 0.2; rmdir "$STAND_IN/busy"'
  const tasks = free(...'abc').map((task) => ({...task, verify: [`${alone}; test -e ${task.id}.txt`]}))
  const project = plannedProject(tasks, {qualityGates: [alone], limits: {parallelGates: 1}})
  const {exitCode, stdout} = await project.cli('build --parallel 3 --json')
  expect([exitCode, project.has('../clash')]).toEqual([0, false])
  expect(jsonLines(stdout).filter(({type, taskId}) => type === 'gate-started' && taskId)).toHaveLength(6)
})

const landed = (id) =>
  `until git --git-dir="$STAND_IN/my shöp/.git" log main --format=%s | grep -q "build ${id}"; do sleep 0.05; done`

it('lets a task pass one that is being reviewed, and pays no reviewer for red work', async () => {
  const project = queueOf('abc', {'c:*': 'false'})
  project.script({...project.turns, 'review:a': {sh: landed('b')}})
  await project.build(' --review')
  expect(project.log().slice(1, 3)).toEqual(['feat: build b', 'feat: build a'])
  expect(project.gated().sort()).toEqual(['a:a', 'a:ab', 'b:b', 'c:c'])
  expect(project.calls()).toHaveLength(5)
})

it('lets a task pass one whose proof is slow', async () => {
  const verify = [`test -e a || { touch "$STAND_IN/gating-a"; ${landed('b')}; false; }`]
  const project = queueOf('ab', {}, {}, [{id: 'a', dependsOn: [], verify}, ...free('b')])
  expect((await project.build()).exitCode).toBe(0)
  expect([project.gated(), project.tasks().a.proof]).toEqual([['b:b', 'a:ab'], 'proven'])
})

it('does not let a task bring back an old failure that the one ahead has mended', async () => {
  const suite = `import {test} from 'node:test'; import {existsSync as has} from 'node:fs'
    test('fine', () => {}); test('old', () => { if (!has('a') || has('b')) throw new Error('no') })`
  const marks = `touch "$STAND_IN/gating-$RALPH_TASK_ID"; [ "$RALPH_TASK_ID" != a ] || ${until('gating-b')}`
  const project = plannedProject(free('a', 'b'), {
    redGates: 'ratchet',
    qualityGates: [marks, 'node --test'],
    limits: {parallelGates: 2, attemptsPerTask: 1},
  })
  project
    .write('old.test.mjs', suite)
    .commit()
    .script({a: {sh: 'touch a'}, b: {sh: `touch b; ${until('gating-a')}`}})
  await project.cli('build --parallel 2')
  expect(project.statuses()).toEqual(['completed', 'failed'])
})

it('lands on a branch that the user has reset to before an old failure was mended', async () => {
  const counts = 'echo "$RALPH_TASK_ID" >> "$STAND_IN/gated"; test -e a'
  const project = plannedProject(['a', 'b'], {qualityGates: [counts]})
  project.script({a: {sh: 'touch a'}, b: {sh: `touch b "$STAND_IN/begun"; ${until('go')}`}})
  const build = project.cli('build --parallel 2 --allow-red-gates')
  const rounds = () => project.read('../gated').match(/b/g)?.length ?? 0
  await project.waitFor('../begun')
  project.sh('git reset -q --hard HEAD~ && touch ../go')
  await expect.poll(() => project.log().includes('feat: build b') || rounds() > 4).toBe(true)
  // It must not be gated for ever.
  build.kill('SIGINT')
  await build
  expect(project.log()).toContain('feat: build b')
})
