import {expect, test} from 'vitest'
import {nightOf} from './nights'
import {
  expectCommitsAsChecked,
  expectEveryTaskSettled,
  expectOnlyOwnWorkCommitted,
  expectUsersThingsKept,
} from './promises'
import {refsOf, usersRepository} from './users-repository'

// `npm run random-agents` sets both.
const first = Number(process.env.RALPH_TEST_SEED ?? 1)
const runs = Number(process.env.RALPH_TEST_RUNS ?? 12)
const seeds = Array.from({length: runs}, (_, index) => first + index)

test.each(seeds)('the promises hold against the random agents of seed %i', async (seed) => {
  const night = nightOf(seed)
  const {commands, scripts} = night
  const project = usersRepository(scripts)
  const before = refsOf(project)
  const story = Object.entries(scripts).flatMap(([id, turns]) =>
    turns.map((script, turn) => `# Task ${id}, start ${turn + 1}\n${script}`),
  )
  try {
    for (const command of commands) {
      const {exitCode, all} = await project.cli(command)
      story.push(`$ ${command}\n${all}`)
      expect(exitCode, 'the exit code').toBe(project.statuses().every((status) => status === 'completed') ? 0 : 3)
      expectUsersThingsKept(project, before, all, night)
      expectOnlyOwnWorkCommitted(project, before.main)
      expectCommitsAsChecked(project, before.main)
      expectEveryTaskSettled(project, before.main)
    }
  } catch (error) {
    // Printed at once, since a long run takes hours to reach its summary.
    const again = `npm run random-agents -- --seed ${seed} --runs 1`
    process.stdout.write(
      `\nSeed ${seed} FAILED: ${error.message}\n${JSON.stringify(error.actual)}\nTo repeat it: ${again}\n${story.join('\n\n')}\n`,
    )
    throw error
  }
})
