// npm run bench -- [FIGURE…]: measures each figure beside its baseline. docs/how-it-works/performance.md has the method.
import {availableParallelism, cpus} from 'node:os'
import {flood, idle, statusCpu} from './bench/footprint.js'
import {manyAttempts, manyProjects} from './bench/history.js'
import {importCpu} from './bench/import.js'
import {chains, failingTries, parallel, slowGate} from './bench/queue.js'
import {servedReport} from './bench/served-report.js'
import {installedSize, promptSize} from './bench/size.js'
import {largePlan, largeRepository, perTask} from './bench/speed.js'
import {bundle, checkout} from './bundle.js'

const figures = {
  'per-task': perTask,
  'large-plan': largePlan,
  'large-repository': largeRepository,
  parallel,
  'slow-gate': slowGate,
  'failing-tries': failingTries,
  chains,
  status: statusCpu,
  'status-all': manyProjects,
  stats: manyAttempts,
  'served-report': servedReport,
  import: importCpu,
  flood,
  idle,
  prompt: promptSize,
  size: installedSize,
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(figures)
const unknown = asked.find((name) => !Object.hasOwn(figures, name))
if (unknown) {
  console.error(`There is no figure "${unknown}". Choose from: ${Object.keys(figures).join(', ')}`)
  process.exit(2)
}

await bundle(checkout)
console.log(`${availableParallelism()} × ${cpus()[0].model}, ${process.platform}, Node ${process.version}`)
for (const name of asked) {
  for (const line of await figures[name]()) console.log(`${name.padEnd(17)} ${line}`)
}
