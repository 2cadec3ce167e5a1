import {mkdirSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import fc from 'fast-check'
import {expect, onTestFinished} from 'vitest'
import {plannedProject, type Scratch} from '../../support/scratch'
import {killSurvivors, survivors} from './processes'

export const stateFolder = '.git/ralph-wiggum/project'
export const taskIds = Array.from({length: 40}, (_, index) => `t${String(index + 1).padStart(2, '0')}`)
const habit = fc.constantFrom('plain', 'plain', 'commits', 'commits', 'fails-gate', 'leaves-server', 'dawdles')

export function crashProject(seed: number, gateMs = 0): Scratch {
  const project = plannedProject(
    taskIds.map((id) => ({id, dependsOn: []})),
    {
      customAgents: {cheap: {command: fileURLToPath(new URL('agent.sh', import.meta.url))}},
      agents: {build: {agent: 'cheap'}},
      keepAwake: false,
      qualityGates: [`${gateMs ? `sleep ${gateMs / 1000}; ` : ''}test ! -e broken`],
      limits: {parallelGates: 4},
    },
  )
  const habits = fc.sample(fc.noBias(habit), {seed, numRuns: taskIds.length})
  for (const [index, id] of taskIds.entries()) {
    project.write(`../habits/${id}`, `${habits[index]}\n`).write(`work/${id}/notes`, '')
  }
  project.sh('git add -A && git commit -q --amend --no-edit')
  // Made early so that it can be watched.
  mkdirSync(join(project.dir, stateFolder), {recursive: true})
  project.env.CRASH_TEST = project.root
  onTestFinished(() => killSurvivors(project))
  return project
}

/** What must hold once the plan is through, however often the runs were killed. */
export function expectNothingLost(project: Scratch) {
  const lines = (command: string) => project.sh(command).split('\n').filter(Boolean)
  expect(project.sh('git status --porcelain'), 'the tree').toBe('')
  expect(project.statuses()).toEqual(taskIds.map(() => 'completed'))

  const landed = lines('git log --format="%(trailers:key=Ralph-Task,valueonly)"')
  expect(landed.sort(), 'the commits').toEqual(taskIds)
  const others = project.log().filter((subject) => !/^(start$|feat: |chore: update the plan)/.test(subject))
  expect(others, 'commits of no task').toEqual([])
  const entries = project.read('.ralph-wiggum/PROGRESS.md').match(/(?<=^- \S+ )\w+ t\d+/gm)
  expect(entries.sort(), 'PROGRESS.md').toEqual(taskIds.map((id) => `done ${id}`))

  const written = lines('cat ../written')
  expect(written.length).toBeGreaterThanOrEqual(2 * taskIds.length)
  const committed = new Set(lines('git grep -e . HEAD -- work'))
  const wanted = written.flatMap((name) => [`${name}:${name}`, `${name.split('/')[0]}/notes:${name}`])
  const missing = wanted.filter((line) => !committed.has(`HEAD:work/${line}`))
  expect(missing, 'written, but not in the last commit').toEqual([])
  expect(
    lines('git ls-files').filter((path) => /^broken$|partial$/.test(path)),
    'litter',
  ).toEqual([])

  expect(project.sh('git branch --list "ralph/parked/*"'), 'still parked').toBe('')
  expect(project.sh('git worktree list | tail -n +2; git branch --list "ralph/worker/*"'), 'workers').toBe('')
  expect(project.sh('git fsck --strict --no-dangling 2>&1'), 'git fsck').toBe('')
  expect(project.sh('find .git -name "*.lock"'), "git's locks").toBe('')
  expect(
    survivors(project).map(({name}) => name),
    'orphans',
  ).toEqual([])
}
