import {existsSync, mkdirSync, realpathSync} from 'node:fs'
import {basename} from 'node:path'
import {Problem} from '../../model/problem'
import {findProgram} from '../../system/platform/find-program'
import {type ProcessLimits, supervise} from '../../system/supervise'
import type {Sandbox, Site} from '../sandbox'

/** The agents that it has an image for. Any other gets a plain shell to be installed in. */
const images = ['claude', 'codex', 'copilot', 'cursor', 'droid', 'gemini', 'opencode']
const advice = 'Check that `sbx login` is done and that `sbx ls` works'
/** The first start downloads an image. */
const startMs = 15 * 60_000
const stopMs = 60_000

/** Docker Sandboxes: a virtual machine for each agent, kept between runs. Written from its docs, and never run. */
export function sbx(site: Site): Sandbox {
  const program = findProgram('sbx')
  if (!program)
    throw new Problem('The sandbox sbx is not installed.', 'Install Docker Sandboxes, or choose another --sandbox.')
  mkdirSync(site.annex, {recursive: true})
  const annex = realpathSync(site.annex)
  const used = new Map<string, Promise<void>>()
  const nameOf = (agent: string): string =>
    `ralph-${agent}-${basename(site.dir).slice(0, 24)}-${site.hash}`.toLowerCase().replace(/[^a-z0-9]+/g, '-')

  const call = async (args: string[], timeoutMs: number, processLimits: ProcessLimits): Promise<string[]> => {
    const lines: string[] = []
    const ending = await supervise(
      {command: program, args, cwd: site.root, env: site.env},
      {...processLimits, timeoutMs, onLine: (line) => lines.push(line.trim())},
    )
    if (ending.how === 'stopped' || (ending.how === 'exited' && ending.exitCode === 0)) return lines
    const said = lines.slice(-5).join('\n') || ending.status
    throw new Problem(`\`sbx ${args.slice(0, 3).join(' ')}\` failed: ${said}`, `${advice}, then run the command again.`)
  }
  const create = async (agent: string): Promise<void> => {
    if ((await call(['ls', '-q'], startMs, site.processLimits)).includes(nameOf(agent))) return
    const workspaces = [site.root, annex, ...site.readOnly.filter(existsSync).map((path) => `${path}:ro`)]
    const image = images.includes(agent) ? agent : 'shell'
    await call(['create', '--name', nameOf(agent), image, ...workspaces], startMs, site.processLimits)
  }

  return {
    advice,
    annex,
    hasOwnPrograms: true,
    name: (agent = site.mainAgent()) => `the Docker sandbox ${nameOf(agent)} (sbx, unverified)`,
    login: (agent, command) => `sbx exec -it ${nameOf(agent)} ${command}`,
    async wrap(launch, access) {
      const agent = access.agent?.id ?? site.mainAgent()
      const name = nameOf(agent)
      if (!used.has(name)) used.set(name, create(agent))
      await used.get(name)
      return {...launch, command: program, args: ['exec', '-i', name, '--', launch.command, ...launch.args]}
    },
    async close() {
      for (const [name, created] of used) {
        const [{status}] = await Promise.allSettled([created])
        if (status === 'fulfilled') await call(['stop', name], stopMs, {})
      }
    },
  }
}
