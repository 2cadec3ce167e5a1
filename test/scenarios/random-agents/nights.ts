import fc from 'fast-check'

export const taskIds = ['a', 'b', 'c']

/** Few, so that steps collide: tracked, new and ignored ones, and some that the user's branches and stash change too. */
const paths = ['shared.txt', 'run.sh', 'src', 'src/app.js', 'src/new.js', 'docs', 'docs/ünï code.md', 'new.txt']
const ignoredPaths = ['notes.db', 'lib', 'lib/mine.txt', 'lib/util.js']
const one = (...choices: string[]) => fc.constantFrom(...choices)
const path = one(...[...paths, ...paths, ...ignoredPaths].map((name) => `'${name}'`))
const usersBranch = one('wip', 'old')
const anywhere = one('HEAD~1', 'HEAD~2', 'wip', 'old')

/** A line of shell, with each `${…}` drawn at random. */
function sh(text: TemplateStringsArray, ...parts: fc.Arbitrary<string>[]) {
  return fc.tuple(...parts).map((values) => String.raw({raw: text}, ...values))
}

// LINE becomes a text that no other step writes, so that it can be traced.
const edit = fc.oneof(sh`append ${path} LINE`, sh`append ${path} LINE`, sh`write ${path} LINE`)
const rearrange = fc.oneof(
  sh`rm -rf ${path}`,
  sh`rename ${path} ${path}`,
  sh`chmod ${one('+x', '-x')} ${one('run.sh', 'shared.txt', 'src/app.js', 'new.txt')}`,
  path.map((name) => `rm -rf ${name}; write ${name} LINE`),
  path.map((name) => `rm -rf ${name}; write ${name}/inner.js LINE`),
  fc.tuple(path, one('shared.txt', 'docs', 'nowhere')).map(([name, to]) => `rm -rf ${name}; ln -s ${to} ${name}`),
)
const ignore = fc.oneof(
  sh`echo ${one('new.txt', 'src/', 'docs', "'*.js'", "'!notes.db'", "'!lib/'")} >> .gitignore`,
  one('echo out > .gitignore', 'rm -f .gitignore', "echo '*' > src/.gitignore"),
)
const commit = fc.oneof(
  {weight: 3, arbitrary: one('git add -A; git commit -qm work', 'git commit -qam work')},
  one('git add -A', 'git add -A; git commit -q --amend --no-edit'),
  sh`git ${one('add -f', 'rm -rq --cached')} ${path}`,
)
const reset = sh`git reset -q ${one('--hard', '--hard', '--mixed', '--soft')} ${fc.oneof(one('HEAD'), anywhere)}`
const checkout = fc.oneof(
  sh`git checkout -q ${one('', '', '-f ', '--detach ')}${anywhere}`,
  one('git checkout -q "$home"', 'git checkout -qB "side-$RALPH_TASK_ID"', 'git checkout -q -- .'),
  sh`git ${one('merge -q --no-edit', 'rebase -q', 'branch -qD', 'branch -f')} ${usersBranch}`,
)
const stash = fc.oneof(
  sh`git stash -q${one('', ' -u', ' -a')}`,
  sh`git stash -q${one('', ' -u')}; git stash pop -q`,
  sh`git stash ${one('pop -q', 'pop -q', 'apply -q', 'drop -q', 'clear')}`,
)
const clean = sh`git clean -q${one('fd', 'fdx', 'fdX')}`

const weighted = (weight: number, arbitrary: fc.Arbitrary<string>) => ({weight, arbitrary})
const step = fc.oneof(
  weighted(6, edit),
  weighted(4, rearrange),
  weighted(2, ignore),
  weighted(4, commit),
  weighted(2, reset),
  weighted(3, checkout),
  weighted(3, stash),
  weighted(1, clean),
)
const ending = one('finish', 'finish', 'finish', 'finish_red', 'give_up', 'crash')
const turn = fc.tuple(fc.array(step, {minLength: 1, maxLength: 7}), ending).map(([steps, end]) => [...steps, end])

const nights = fc.record({
  retries: fc.boolean(),
  tasks: fc.array(fc.array(turn, {minLength: 1, maxLength: 3}), {minLength: taskIds.length, maxLength: taskIds.length}),
})

/** The commands of one night, and for each task a script for each start of its agent. After the last, it only says done. */
export function nightOf(seed: number) {
  const [{retries, tasks}] = fc.sample(fc.noBias(nights), {seed, numRuns: 1})
  const build = seed % 2 === 0 ? 'build --parallel 2' : 'build'
  const has = (command: string) => tasks.flat(2).includes(command)
  let lines = 0
  const scriptsOf = (id: string, turns: string[][]) =>
    turns.map((steps) => steps.join('\n').replaceAll('LINE', () => `task:${id}${++lines}.`))
  return {
    commands: retries ? [build, `${build} --retry`] : [build],
    /** These leave no sign of who did them, so it is enough that the branch's commits can still be had. */
    mayPassForTheUser(ref: string) {
      const name = ref.replace('refs/heads/', '')
      return has(`git branch -f ${name}`) || (build !== 'build' && has(`git branch -qD ${name}`))
    },
    scripts: Object.fromEntries(taskIds.map((id, index) => [id, scriptsOf(id, tasks[index])])),
  }
}
