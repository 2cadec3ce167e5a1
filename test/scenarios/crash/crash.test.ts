import {cpSync, mkdtempSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import fc from 'fast-check'
import {expect, test} from 'vitest'
import type {Scratch} from '../../support/scratch'
import {crashProject, expectNothingLost, taskIds} from './crash-project'
import {killedBuild, kills} from './killed-build'

// `npm run soak` sets this. Without it, one plan is built.
const soak = JSON.parse(process.env.RALPH_TEST_SOAK ?? 'null')
const {seed = Number(process.env.RALPH_TEST_SEED ?? 1), kills: wanted = Infinity} = soak ?? {}
const reach = soak ? 24 : 40
const mostRunsPerPlan = 1000
const none = {kills: 0, powerLosses: 0, beforeFirstEvent: 0, leftGitLock: 0, plans: 0}
const tally = {...none}
const ways = soak ? [soak] : [{flags: []}, {flags: ['--parallel', '4'], gateMs: 100}]

async function buildThroughKills(project: Scratch, planSeed: number, flags: string[]) {
  let hasBegun = false
  for (const kill of fc.sample(kills(reach), {seed: planSeed, numRuns: mostRunsPerPlan})) {
    const run = await killedBuild(project, flags, tally.kills < wanted ? kill : undefined)
    project.write(`../runs/${String(tally.kills).padStart(4, '0')}.log`, `${JSON.stringify(kill)}\n${run.output}\n`)
    expect(run.orphans, 'orphans that outlived the recovery').toEqual([])
    expect(run.output, 'nobody edits our files here').not.toMatch(/Kept \S+, which has changed|Undid an edit/)
    const landed = run.output.match(/"type":"task-done"/g)?.length ?? 0
    if (run.missed) expect(landed, `the kill never came: ${JSON.stringify(kill)}`).toBeLessThan(25)
    if (!run.killed) return expect(run.exitCode, run.output).toBe(0)

    tally.kills += 1
    tally.powerLosses += Number(kill.powerLoss)
    tally.beforeFirstEvent += Number(!run.began)
    hasBegun ||= run.began
    const status = await project.status()
    tally.leftGitLock += Number(project.sh('find .git -maxdepth 1 -name "*.lock"') !== '')
    const states = ['crashed']
    if (!hasBegun) states.push(undefined)
    if (status.counts.completed === taskIds.length) states.push('finished')
    expect(states).toContain(status.run?.state)
  }
  throw new Error(`The plan is not through after ${mostRunsPerPlan} runs.`)
}

function report(result: string) {
  const {kills, powerLosses, beforeFirstEvent, leftGitLock, plans} = tally
  const how = `${powerLosses} with all children, ${beforeFirstEvent} in start-up or recovery, ${leftGitLock} with a git lock left`
  return `Seed ${seed}, ${kills} kills (${how}), plans through: ${plans}. ${result}\n`
}

test.each(ways)(
  'build $flags is killed at random instants, and still lands each task once',
  {timeout: soak ? 0 : 900_000},
  async ({flags, gateMs}) => {
    Object.assign(tally, none)
    do {
      const planSeed = seed * 1000 + tally.plans
      const project = crashProject(planSeed, gateMs)
      try {
        await buildThroughKills(project, planSeed, flags)
        expectNothingLost(project)
      } catch (error) {
        // A seed repeats the aims but not the machine's timing, so the evidence is kept.
        const kept = mkdtempSync(join(tmpdir(), 'ralph-crash-'))
        cpSync(project.root, kept, {recursive: true})
        process.stdout.write(report(`FAILED. The project and each run's output are in ${kept}`))
        throw error
      }
      tally.plans += 1
      if (soak) process.stdout.write(report(tally.kills < wanted ? 'Going on.' : 'PASSED.'))
    } while (soak && tally.kills < wanted)
    expect(tally.kills).toBeGreaterThan(0)
  },
)
