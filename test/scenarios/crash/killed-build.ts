import {watch} from 'node:fs'
import {join} from 'node:path'
import {createInterface} from 'node:readline'
import fc from 'fast-check'
import type {Scratch} from '../../support/scratch'
import {stateFolder} from './crash-project'
import {cutPower, survivors} from './processes'

/**
 * When and how to kill. An instant is counted in steps of the run and then in milliseconds, so that a slow machine
 * gets as far as a fast one. `reach` is the most steps that a run is given.
 */
export function kills(reach: number) {
  const aim = (weight: number, after: string, steps: number, maxDelayMs: number) => ({
    weight,
    arbitrary: fc.record({
      after: fc.constant(after),
      steps: fc.integer({min: 1, max: steps}),
      delayMs: fc.nat(maxDelayMs),
      powerLoss: fc.boolean(),
    }),
  })
  return fc.noBias(
    fc.oneof(
      aim(10, 'event', reach, 60),
      aim(5, 'git-lock', 2 * reach, 0),
      // The first write of the trail comes just before recovery, which prints no event until it is over.
      aim(4, 'trail', 1, 200),
      aim(2, 'trail', 8, 3),
      aim(1, 'spawn', 1, 500),
    ),
  )
}

/** Runs `build` until the kill, or to its end if that comes first or there is no kill. */
export async function killedBuild(project: Scratch, flags: string[], kill?) {
  let timer: NodeJS.Timeout | undefined
  let steps = 0
  const strike = () => {
    if (build.exitCode !== null || build.signalCode !== null) return
    if (kill.powerLoss) cutPower(project, build.pid)
    else build.kill('SIGKILL')
  }
  const step = (kind: string) => {
    if (kind !== kill?.after || ++steps !== kill.steps) return
    if (kill.delayMs === 0) strike()
    else timer = setTimeout(strike, kill.delayMs)
  }

  const watchers = [
    watch(join(project.dir, '.git'), (type, name) => type === 'rename' && name?.endsWith('.lock') && step('git-lock')),
    watch(join(project.dir, stateFolder), (_, name) => name === 'unfinished.json' && step('trail')),
  ]
  const build = project.cli(['build', '--json', ...flags])
  step('spawn')

  let began = false
  let orphans: string[] = []
  createInterface({input: build.stdout}).on('line', (line) => {
    if (!line.includes('"type":"agent-output"')) step('event')
    const runId = line.includes('"type":"run-started"') && line.match(/"runId":"([^"]+)"/)?.[1]
    if (!runId) return
    began = true
    const isOfEarlierRun = (variable) => variable.startsWith('RALPH_RUN_ID=') && variable !== `RALPH_RUN_ID=${runId}`
    orphans = survivors(project).flatMap((entry) => (entry.environment().some(isOfEarlierRun) ? entry.name : []))
  })

  const {signal, exitCode, all: output} = await build
  clearTimeout(timer)
  for (const watcher of watchers) watcher.close()
  return {killed: signal === 'SIGKILL', exitCode, output, began, orphans, missed: steps < kill?.steps}
}
