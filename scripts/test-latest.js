// Reruns the real-agent tests on today's releases, so that we meet a changed flag before users do.
// Usage: npm run test:latest [-- AGENT...]
import {spawnSync} from 'node:child_process'
import {chmodSync, mkdtempSync, readFileSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'

// A cache that is thrown away, because a kept "latest" goes stale. Root runs the agents as another user.
const cache = mkdtempSync(join(tmpdir(), 'ralph-latest-agents-'))
chmodSync(cache, 0o755)
process.on('exit', () => rmSync(cache, {recursive: true, force: true}))
process.on('SIGINT', () => process.exit(130))

// CI makes a missing program a failure, where it would be a skipped test.
Object.assign(process.env, {RALPH_TEST_AGENT_CACHE: cache, RALPH_TEST_AGENT_RELEASE: 'latest', CI: 'true'})
const {chosenAgents, folderOf, pins, releaseOf} = await import('./agent-pins.js')

// One at a time, so that a release that will not install hides nothing about the others.
const results = chosenAgents(process.argv.slice(2)).map((id) => {
  const {name, version: pinned} = releaseOf(pins[id].packages[0])
  if (!succeeds('node', 'scripts/install-agents.js', id)) return {id, pinned, ran: 'nothing', passed: false}
  const {version} = JSON.parse(readFileSync(join(folderOf(id), 'node_modules', name, 'package.json'), 'utf8'))
  const passed = succeeds('npx', 'vitest', 'run', 'test/scenarios/real-agents', '-t', `the real ${id} `)
  return {id, pinned, ran: version, passed}
})

for (const {id, pinned, ran, passed} of results) {
  console.log(`${passed ? 'passed' : 'FAILED'}  ${id}: ran ${ran}, pinned ${pinned}`)
}
process.exitCode = results.every(({passed}) => passed) ? 0 : 1

function succeeds(command, ...args) {
  const {status, signal} = spawnSync(command, args, {stdio: 'inherit'})
  if (signal === 'SIGINT' || status === 130) process.exit(130)
  return status === 0
}
