import {homedir} from 'node:os'
import {join} from 'node:path'

/** The real agent programs that test/real-agents drives, by agent id. They are no dependencies of the package. */
export const pins = {
  claude: {packages: ['@anthropic-ai/claude-code@2.1.358'], binary: 'claude'},
}

// Root runs the agents as another user, who cannot read root's home.
const caches = process.getuid() === 0 ? '/var/cache' : process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
const cache = process.env.RALPH_TEST_AGENT_CACHE || join(caches, 'ralph-wiggum-test-agents')

/** Named after the pins, so that a new pin is a new install. */
export function folderOf(id) {
  return join(cache, pins[id].packages.join('+').replaceAll('/', '-'))
}

export function programOf(id) {
  return join(folderOf(id), 'node_modules/.bin', pins[id].binary)
}
