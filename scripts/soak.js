// The crash test at length: npm run soak -- [--kills N] [--seed N] [--gate-ms N] [-- FLAGS FOR BUILD]
import {randomInt} from 'node:crypto'
import {parseArgs} from 'node:util'
import {execa} from 'execa'

const {values, positionals: flags} = parseArgs({
  options: {
    kills: {type: 'string', default: '1000'},
    seed: {type: 'string', default: String(randomInt(1, 1e6))},
    'gate-ms': {type: 'string', default: '0'},
  },
  allowPositionals: true,
})
if (![values.kills, values.seed].every((value) => /^[1-9]\d*$/.test(value))) {
  console.error('--kills and --seed take a whole number above 0.')
  process.exit(2)
}
if (!/^\d+$/.test(values['gate-ms'])) {
  console.error('--gate-ms takes a whole number.')
  process.exit(2)
}

console.log(`Seed ${values.seed}, ${values.kills} kills to go.`)
const {exitCode} = await execa('vitest', ['run', 'test/scenarios/crash/crash.test.ts'], {
  cwd: new URL('..', import.meta.url),
  env: {
    RALPH_TEST_SOAK: JSON.stringify({
      kills: Number(values.kills),
      seed: Number(values.seed),
      gateMs: Number(values['gate-ms']),
      flags,
    }),
  },
  preferLocal: true,
  stdio: 'inherit',
  reject: false,
})
process.exitCode = exitCode ?? 1
