// The five programs that a task of ours starts, and nothing else: what Node and git cost before any code of ours runs.
import {spawn} from 'node:child_process'
import {once} from 'node:events'

const [agent, count] = process.argv.slice(2)

async function run(command, args, {input = '', env} = {}) {
  const child = spawn(command, args, {env: {...process.env, GIT_OPTIONAL_LOCKS: '0', ...env}})
  child.stdin.on('error', () => {}).end(input)
  child.stdout.resume()
  const [code] = await once(child, 'close')
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited ${code}`)
}

const git = (...args) => run('git', ['-c', 'core.fsync=added,reference', ...args])

for (let task = 0; task < Number(count); task += 1) {
  await run(agent, [], {input: 'prompt', env: {RALPH_TASK_ID: `t${task}`}})
  await git('status', '--porcelain=v2', '--untracked-files=all')
  await git('status', '--porcelain=v2', '--untracked-files=all')
  await git('update-index', '--add', `t${task}`)
  await git('commit', '--quiet', '--message', `t${task}`)
}
