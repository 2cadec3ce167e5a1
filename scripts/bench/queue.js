import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {bin, interleaved, median, spread, tasksOf, withProject} from './project.js'

const [count, taskSeconds, gateSeconds] = [24, 4, 2]
const trySeconds = taskSeconds + gateSeconds
const independent = tasksOf(count, {dependsOn: []})
// The gate notes its own start, so that one which is ended early counts too.
const slowConfig = {
  qualityGates: [`echo >> "$HOME/gate-starts"; sleep ${gateSeconds}; ! ls | grep -q '^red-'`],
  limits: {parallelGates: 8},
}

/** Whole commands. One that leaves a task undone exits with an error, which ends the measurement. */
async function build(rounds, setup) {
  const [builds] = await interleaved(rounds, () =>
    withProject(setup, async ({node, home}) => {
      const {durationMs} = await node(bin, 'build', '--parallel=8')
      return {seconds: durationMs / 1000, gateRuns: readFileSync(join(home, 'gate-starts'), 'utf8').length}
    }),
  )
  const gateRuns = spread(
    builds.map(({gateRuns}) => gateRuns / count),
    2,
  )
  return {times: builds.map(({seconds}) => seconds), gateRuns: `${gateRuns} gate runs a task`}
}

function againstSum({times, gateRuns}, sum) {
  const gain = (sum / median(times)).toFixed(2)
  return [`${gain} times sooner than the sum in a row: ${spread(times, 1)} s against ${sum}; ${gateRuns}`]
}

/** A build runs the gate once before its first task. */
function inARow(tries) {
  return gateSeconds + tries * trySeconds
}

export async function parallel(rounds = 3) {
  const seconds = 3
  const config = {qualityGates: ['echo >> "$HOME/gate-starts"']}
  return againstSum(await build(rounds, {tasks: independent, before: `sleep ${seconds}`, config}), count * seconds)
}

export async function slowGate(rounds = 3) {
  const setup = {tasks: independent, before: `sleep ${taskSeconds}`, config: slowConfig}
  return againstSum(await build(rounds, setup), inARow(count))
}

export async function failingTries(rounds = 3) {
  const failing = independent.filter((_, index) => index % 6 === 2).map(({id}) => id)
  const redOnce = 'if mkdir "$HOME/tried-$RALPH_TASK_ID" 2>/dev/null; then touch "$red"; else rm -f "$red"; fi'
  const before = `sleep ${taskSeconds}; red=red-$RALPH_TASK_ID; case $RALPH_TASK_ID in ${failing.join('|')}) ${redOnce};; esac`
  const setup = {tasks: independent, before, config: slowConfig}
  return againstSum(await build(rounds, setup), inARow(count + failing.length))
}

export async function chains(rounds = 3) {
  const width = 4
  const tasks = independent.map((task, index) => ({...task, dependsOn: index < width ? [] : [`t${index - width}`]}))
  const {times, gateRuns} = await build(rounds, {tasks, before: `sleep ${taskSeconds}`, config: slowConfig})
  const longest = inARow(count / width)
  const ratio = (median(times) / longest).toFixed(2)
  return [`${ratio} times the longest chain's sum: ${spread(times, 1)} s against ${longest}; ${gateRuns}`]
}
