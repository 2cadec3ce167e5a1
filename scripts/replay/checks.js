import {stripVTControlCharacters} from 'node:util'

const timeout = 20 * 60_000
const failure = /\b(FAIL(ED)?|Failed|ERROR|error|not ok)\b|^\s*(✖|×|✗|●|\[warn\])|^\S+:\d+:\d+: /
const success = /^\W*(✓|✔|ok\b|PASS)/

export async function install(scratch, dir, setup) {
  if (setup) await scratch.in(dir, {shell: true, timeout})(setup)
}

/** Returns a function that says what the commands make of a fresh checkout of a commit. It asks once for each. */
export function checker(scratch, commands, setup) {
  const rounds = new Map()
  return async (commit, from) => {
    if (rounds.has(commit)) return rounds.get(commit)
    const name = commit.slice(0, 7)
    console.error(`Running the checks on ${name}`)
    // Always in the same folder, since tools print their paths.
    const dir = await scratch.checkOut('checks', commit, from)
    await install(scratch, dir, setup)
    const round = []
    for (const [index, command] of commands.entries()) {
      const {exitCode, all, durationMs} = await scratch.in(dir, {shell: true, timeout, reject: false})(command)
      const log = scratch.write(`logs/${name}-check-${index + 1}.log`, `$ ${command}\n${all}\n`)
      const passed = exitCode === 0
      round.push({command, passed, exitCode, failures: passed ? [] : failureLines(all), durationMs, log})
    }
    rounds.set(commit, round)
    return round
  }
}

/** Not the product's own reading of test output, which is among the things under test. Times and line numbers vary. */
export function failureLines(output) {
  return stripVTControlCharacters(output)
    .split('\n')
    .filter((line) => failure.test(line) && !success.test(line))
    .map((line) =>
      line
        // A linter's cache may give a file the folder of another checkout.
        .replace(/^\.\.\/\S*\/project\//, '')
        .replace(/\(?[\d.]+ ?m?s\b\)?/g, '')
        .replace(/\d+/g, 'N')
        .replace(/\s+/g, ' ')
        .trim(),
    )
}

/** The commands that turned red between two rounds, or that name a failure more often than they did. */
export function worsened(before, after) {
  const count = (lines, line) => lines.filter((other) => other === line).length
  const isWorse = (was, {passed, failures}) =>
    !passed && (was.passed || failures.some((line) => count(failures, line) > count(was.failures, line)))
  return after.filter((check, index) => isWorse(before[index], check)).map(({command}) => command)
}
