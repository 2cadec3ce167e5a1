import {cpuMs} from './footprint.js'
import {bin, interleaved, spread, withProject} from './project.js'

const lines = (length, line) => Array.from({length}, (_, index) => `${line(index)}\n`).join('')
const boxes = (length) => lines(length, (n) => `- [ ] T${n + 1} Add the **part** to the cart, depends on T${n}`)

const files = {
  '2,000 boxes.md': boxes(2000),
  '20,000 boxes.md': boxes(20_000),
  '1 MB of prose.md': lines(20_000, (n) => `The *cart* keeps [part](parts.md) ${n} for a day.${n % 5 ? '' : '\n'}`),
}

/** Each import is into an empty plan, and writes it. */
export async function importCpu() {
  const names = Object.keys(files)
  const measure = (name) => () => withProject({tasks: [], files}, ({run}) => cpuMs(run, bin, 'import', name, '--json'))
  const times = await interleaved(5, ...names.map(measure))
  return names.map((name, index) => `${name.replace('.md', '')}: ${spread(times[index])} ms of CPU`)
}
