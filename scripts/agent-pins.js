import {homedir} from 'node:os'
import {join} from 'node:path'

// For the programs that refuse Node 20.
const newerNode = 'node@22.23.3'

/** The real agent programs that test/scenarios/real-agents drives, by agent id. They are no dependencies of the package. */
export const pins = {
  claude: {packages: ['@anthropic-ai/claude-code@2.1.358'], binary: 'claude'},
  codex: {packages: ['@openai/codex@0.177.3'], binary: 'codex'},
  gemini: {packages: ['@google/gemini-cli@0.72.0'], binary: 'gemini'},
  qwen: {packages: ['@qwen-code/qwen-code@0.24.4', newerNode], binary: 'qwen'},
  opencode: {packages: ['opencode-ai@1.19.5'], binary: 'opencode'},
  'opencode-v2': {packages: ['@opencode/cli@2.2.5'], binary: 'opencode', adapter: 'opencode'},
  pi: {packages: ['@earendil-works/pi-coding-agent@1.10.0', newerNode], binary: 'pi'},
  copilot: {packages: ['@github/copilot@1.0.102'], binary: 'copilot'},
  droid: {packages: ['droid@0.215.0'], binary: 'droid'},
}

// Root runs the agents as another user, who cannot read root's home.
const caches = process.getuid() === 0 ? '/var/cache' : process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
const cache = process.env.RALPH_TEST_AGENT_CACHE || join(caches, 'ralph-wiggum-test-agents')

/** The ids given on a command line, or all of them. */
export function chosenAgents(ids) {
  const known = Object.keys(pins)
  const unknown = ids.find((id) => !known.includes(id))
  if (unknown) throw new Error(`No agent "${unknown}" is pinned. These are: ${known.join(', ')}.`)
  return ids.length > 0 ? ids : known
}

export function releaseOf(pin) {
  const at = pin.lastIndexOf('@')
  return {name: pin.slice(0, at), version: pin.slice(at + 1)}
}

/** The first package is the agent. Any others are what it runs on, and stay pinned when another release is asked for. */
export function packagesOf(id) {
  const [agent, ...others] = pins[id].packages
  const {name, version} = releaseOf(agent)
  return [`${name}@${process.env.RALPH_TEST_AGENT_RELEASE || version}`, ...others]
}

/** Named after the pins, so that a new pin is a new install. */
export function folderOf(id) {
  return join(cache, packagesOf(id).join('+').replaceAll('/', '-'))
}

export function programOf(id) {
  return join(folderOf(id), 'node_modules/.bin', pins[id].binary)
}
