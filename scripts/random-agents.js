// The test with random agents at length: npm run random-agents -- [--runs N] [--seed N]
import {randomInt} from 'node:crypto'
import {parseArgs} from 'node:util'
import {execa} from 'execa'

const {values} = parseArgs({
  options: {runs: {type: 'string', default: '1000'}, seed: {type: 'string', default: String(randomInt(1, 1e9))}},
})
if (![values.runs, values.seed].every((value) => /^[1-9]\d*$/.test(value))) {
  console.error('--runs and --seed take a whole number above 0.')
  process.exit(2)
}

console.log(`Seeds ${values.seed} to ${Number(values.seed) + Number(values.runs) - 1}.`)
const {exitCode} = await execa('vitest', ['run', '--reporter=dot', 'test/scenarios/random-agents/'], {
  cwd: new URL('..', import.meta.url),
  env: {RALPH_TEST_SEED: values.seed, RALPH_TEST_RUNS: values.runs},
  preferLocal: true,
  stdio: 'inherit',
  reject: false,
})
process.exitCode = exitCode ?? 1
