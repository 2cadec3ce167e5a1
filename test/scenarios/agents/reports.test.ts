import {readFileSync} from 'node:fs'
import {expect, test} from 'vitest'
import {jsonLines, plannedProject} from '../../support/scratch'

const recording = (name: string) => readFileSync(new URL(`../../fixtures/recordings/${name}`, import.meta.url), 'utf8')
const eventsOf = (stdout: string, type: string) => jsonLines(stdout).filter((event) => event.type === type)
const warnings = (stdout: string) =>
  eventsOf(stdout, 'notice').flatMap(({level, text}) => (level === 'warning' ? text : []))

/** Builds one task with an OpenCode that prints `stream`, and exports the `sessions` that it is asked for. */
async function buildWithOpenCode(version: string, stream: string, sessions: Record<string, string>) {
  const scratch = plannedProject([{id: 'a'}])
  const program = `#!/usr/bin/env node
    const args = process.argv.slice(2)
    if (args[0] === 'run') require('node:fs').writeFileSync('hello.txt', 'hello')
    const answers = ${JSON.stringify({'--version': version, run: stream, ...sessions})}
    console.log(answers[args.includes('export') ? args.at(-1) : args[0]] ?? 'Session not found')`
  scratch.write('../bin/opencode', program, 0o755)
  const {stdout} = await scratch.cli('build --agent opencode --json')
  expect(eventsOf(stdout, 'attempt-ended').map(({outcome}) => outcome)).toEqual(['verified'])
  return {usage: eventsOf(stdout, 'run-ended')[0].usage, warnings: warnings(stdout)}
}

test.each([
  ['opencode', '1.19.5'],
  ['opencode-v2', '2.2.5'],
])("%s's subagents are counted, even from an export that breaks off", async (folder, version) => {
  const exported = recording(`${folder}/subagent-export.json`).replace(/"cost": ?0/g, '"cost": 9')
  const sessions = {[JSON.parse(exported).info.id]: exported.slice(0, -200)}
  expect(await buildWithOpenCode(version, recording(`${folder}/subagent.stdout`), sessions)).toEqual({
    usage: {inputTokens: 900, cachedTokens: 0, outputTokens: 150, costUsd: 9},
    warnings: [],
  })
})

test('OpenCode is done without its last step_finish, that step is counted, and a lost session is told', async () => {
  const lines = recording('opencode/subagent.stdout').trimEnd().split('\n')
  const info = {id: JSON.parse(lines[0]).sessionID, cost: 0, tokens: {input: 600, output: 100}}
  const sessions = {[info.id]: JSON.stringify({info, messages: []})}
  expect(await buildWithOpenCode('1.19.5', lines.slice(0, -1).join('\n'), sessions)).toEqual({
    usage: {inputTokens: 600, cachedTokens: 0, outputTokens: 100, costUsd: 0},
    warnings: [expect.stringMatching(/did not tell what its session ses_\w+ spent/)],
  })
})

test('a run with a cost cap says that an agent without prices escapes it', async () => {
  const scratch = plannedProject([{id: 'a'}]).script({a: {sh: 'echo work > a.txt', cost: 0}})
  const {stdout} = await scratch.cli('build --max-cost 5 --json')
  expect(warnings(stdout)).toEqual([expect.stringContaining('may spend more than its cap')])
})

test('Claude is left to wait for its monitor, for longer than a finished agent may linger', async () => {
  const lines = recording('claude/monitor.stdout').trimEnd().split('\n')
  const turnEnd = lines.findIndex((line) => line.includes('"type":"result"')) + 1
  const scratch = plannedProject(['a'])
    .write('../first', `${lines.slice(0, turnEnd).join('\n')}\n`)
    .write('../second', `${lines.slice(turnEnd).join('\n')}\n`)
    .script({a: {sh: 'cat ../first; sleep 7; echo hello > hello.txt; cat ../second', say: null}})
  const {stdout} = await scratch.cli('build --json')
  expect(eventsOf(stdout, 'attempt-ended').map(({outcome}) => outcome)).toEqual(['verified'])
})

test('doctor says that a token cap on Codex cannot be whole', async () => {
  const scratch = plannedProject(['a'], {agents: {build: {agent: 'codex'}}, limits: {maxTokens: 1000}})
  scratch.write('../bin/codex', '#!/bin/sh\necho 0.177.3\n', 0o755)
  expect((await scratch.cli('doctor --json')).stdout).toContain('The figures of Codex leave out subagents')
})
