import {worsened} from './checks.js'

const landedAtOnce = ({commit, tries}) => commit !== undefined && tries === 1

/** What became of each task. Where it did not land at once, the checks say whether its commit is to blame. */
export async function outcomes({planned, commits, events, check, history}) {
  const tasks = []
  for (const [index, {id, title, dependsOn}] of planned.entries()) {
    const own = (wanted) => events.filter(({type, taskId}) => type === wanted && taskId === id)
    const {commit} = own('task-done').at(-1) ?? {}
    const task = {
      id,
      title,
      dependsOn,
      commit: commit && history.includes(commit) ? commit : undefined,
      tries: own('attempt-started').length,
      flags: own('task-flagged').flatMap(({flags}) => flags),
      reasons: own('attempt-ended').flatMap(({reason}) => reason ?? []),
      waitsFor: dependsOn.filter((needed) => !tasks.find((earlier) => earlier.id === needed).commit),
    }
    const {parent, hash} = commits[index]
    if (!landedAtOnce(task)) task.originalBreaks = worsened(await check(parent), await check(hash))
    tasks.push(task)
  }
  return tasks
}

export function unrunnable({gates, checks}) {
  const missing = checks.start.filter(({exitCode}) => [undefined, 126, 127].includes(exitCode))
  return [
    ...(gates.length === 0 ? ['init found no gates.'] : []),
    ...missing.map(
      ({command}) => `\`${command}\` cannot run on the start commit. Put its program on the PATH, or give --setup.`,
    ),
  ]
}

/** Each way in which the night fell short. A task that waits for another is no problem of its own. */
export function problemsOf(report) {
  const {tasks, tries, landed, checks, build} = report
  const isComplete = landed === tasks.length
  const missed = tasks.filter((task) => !landedAtOnce(task) && task.originalBreaks.length + task.waitsFor.length === 0)
  const extraTries = tasks.reduce((rest, task) => rest - task.tries, tries)
  const changed = isComplete
    ? [...worsened(checks.last, checks.result), ...worsened(checks.result, checks.last)]
    : worsened(checks.start, checks.result)
  return [
    ...missed.map(({id}) => `${id} adds no failure, and did not land at the first try.`),
    ...(extraTries > 0 ? [`Tries paid for work that is not in the plan: ${extraTries}.`] : []),
    ...[...new Set(changed)].map((command) => `\`${command}\` does not say what it said before.`),
    ...(isComplete && build.exitCode !== 0 ? [`Every task landed, yet build exited with ${build.exitCode}.`] : []),
  ]
}
