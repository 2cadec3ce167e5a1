import {getEncoding} from 'js-tiktoken'
import {checkout} from '../bundle.js'
import {bin, tasksOf, withProject} from './project.js'

async function promptAfter(finished, task) {
  const done = tasksOf(finished, {status: 'completed'})
  const entries = done.map(
    ({id, description}) => `- 2026-01-01T00:00:00Z done ${id}: ${description} — Added it, with a test.\n`,
  )
  const files = {'.ralph-wiggum/PROGRESS.md': `# Progress\n\n## cart\n\n${entries.join('')}`}
  const setup = {tasks: [...done, task], files, config: {qualityGates: ['npm test']}}
  return withProject(
    setup,
    async ({node}) => JSON.parse((await node(bin, 'build', '--dry-run', '--json')).stdout).prompt,
  )
}

export async function promptSize() {
  const encoding = getEncoding('o200k_base')
  const tokens = async (finished, task) => encoding.encode(await promptAfter(finished, task)).length
  const task = {id: 'next', description: 'Show the total of the cart', acceptanceCriteria: ['It includes tax']}
  const [early, late, own] = [await tokens(20, task), await tokens(5000, task), await tokens(0, {id: 'a', title: 'a'})]
  return [
    `${(late / early).toFixed(2)} times: ${late} tokens after 5,000 tasks against ${early} after 20; our own words are ${own}`,
  ]
}

export function installedSize() {
  return withProject({tasks: []}, async ({run}) => {
    const {stdout} = await run('npm', ['pack', '--silent', '--ignore-scripts', checkout])
    await run('npm', ['install', '--global', '--offline', '--prefix=prefix', `./${stdout.trim()}`])
    const mebibytes = async (path) => (Number.parseInt((await run('du', ['-skL', path])).stdout, 10) / 1024).toFixed(1)
    return [
      `${await mebibytes('prefix/lib')} MiB on disk, against ${await mebibytes(process.execPath)} for Node itself`,
    ]
  })
}
