import {cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {bin, interleaved, spread, tasksOf, withProject} from './project.js'

const rounds = 11

/** The wall time of a command beside that of a bare Node. `isRight` is asked about its JSON, so a quick failure is no result. */
async function timed(node, args, isRight) {
  const answer = JSON.parse((await node(bin, ...args, '--json')).stdout)
  if (!isRight(answer)) throw new Error(`${args.join(' ')} gave a wrong answer.`)
  const time = (words) => async () => {
    const start = performance.now()
    await node(...words)
    return performance.now() - start
  }
  const [own, bare] = await interleaved(rounds, time([bin, ...args]), time(['-e', '0']))
  return `${spread(own)} ms, against ${spread(bare)} for node -e 0`
}

/** The journal of a real build of 20 tasks, 500 times over, each time with other task ids. */
export function manyAttempts() {
  return withProject({tasks: tasksOf(20), config: {qualityGates: ['true']}}, async ({node, cwd}) => {
    await node(bin, 'build')
    const runs = join(cwd, '.git/ralph-wiggum/project/runs')
    const [first] = readdirSync(runs)
    const journal = readFileSync(join(runs, first, 'journal.jsonl'), 'utf8')
    rmSync(join(runs, first), {recursive: true})
    for (let night = 0; night < 500; night += 1) {
      mkdirSync(join(runs, `${first}-${night}`))
      writeFileSync(join(runs, `${first}-${night}/journal.jsonl`), journal.replaceAll('"taskId":"', `$&${night}-`))
    }
    return [`10,000 attempts: ${await timed(node, ['stats'], ({total}) => total.attempts === 10_000)}`]
  })
}

/** As after a scheduled night: each has its work on a branch that is not merged, which is the most to look at. */
export function manyProjects() {
  return withProject({tasks: tasksOf(10)}, async ({node, cwd, home}) => {
    for (let number = 0; number < 50; number += 1) {
      const copy = join(home, `project-${number}`)
      cpSync(cwd, copy, {recursive: true})
      await node(bin, '-C', copy, 'build', '--worktree')
    }
    const isRight = ({projects}) => projects.filter(({needs}) => needs[0]?.kind === 'unmerged').length === 50
    return [`50 projects: ${await timed(node, ['status', '--all'], isRight)}`]
  })
}
