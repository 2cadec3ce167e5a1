import {checker, install} from './checks.js'
import {changedFiles, readHistory} from './history.js'
import {outcomes, problemsOf, unrunnable} from './outcomes.js'
import {planTasks} from './plan.js'
import {installProduct, setKey} from './product.js'

/** Plays the user's evening in the scratch folder, and returns the report. */
export async function replay(scratch, options) {
  await scratch.git(scratch.root, 'clone', '--quiet', '--bare', options.source, scratch.original)
  const original = (...args) => scratch.git(scratch.original, ...args)
  const {start, last, commits} = await readHistory(original, options.commits)
  const product = await installProduct(scratch)

  // A user has the dependencies before `init` tries its gates. An `init` in another clone says how to install them.
  const setup = options.setup ?? (await product.init(await scratch.checkOut('checks', start), '--gate', 'true')).setup
  console.error(`Setting up at ${start.slice(0, 7)}`)
  const dir = await scratch.checkOut('work', start)
  await install(scratch, dir, setup)
  const {qualityGates: gates = []} = await product.init(dir)
  if (options.setup !== undefined) setKey(dir, 'config.json', 'setup', setup)
  const planned = await planTasks(original, commits)
  setKey(dir, 'implementation.json', 'specs', [{id: 'replay', name: 'Replayed commits', tasks: planned}])
  scratch.write('commits.json', {commits, setup})

  const check = checker(scratch, [...new Set([...gates, ...options.check])], setup)
  const checks = {start: await check(start)}
  const facts = {source: options.source, start, last, flags: options.flags, setup, gates, checks}
  const problems = unrunnable(facts)
  if (options['checks-only'] || problems.length > 0) return {...facts, problems}

  console.error(`Building ${planned.length} tasks`)
  const git = (...args) => scratch.git(dir, ...args)
  const {events, ...build} = await product.build(dir, options.flags)
  const result = await git('rev-parse', events.find(({type}) => type === 'run-started')?.branch ?? 'HEAD')
  checks.last = await check(last)
  checks.result = await check(result, dir)
  const tasks = await outcomes({planned, commits, events, check, history: await git('rev-list', result)})
  const report = {
    ...facts,
    build,
    tasks,
    landed: tasks.filter(({commit}) => commit).length,
    tries: events.filter(({type}) => type === 'attempt-started').length,
    warnings: events.filter(({level}) => level === 'warning').map(({text}) => text),
    differing: (await changedFiles(git, last, result)).filter((path) => !path.startsWith('.ralph-wiggum/')),
    uncommitted: (await git('status', '--porcelain')).split('\n').filter(Boolean),
  }
  return {...report, problems: problemsOf(report)}
}
