import {readFileSync} from 'node:fs'
import {expect, test} from 'vitest'
import {agentNamed, builtInAgents} from '../../src/agents/registry'
import {Budget} from '../../src/attempt/budget'

test("the manual's table of what agents report agrees with the adapters", () => {
  const page = readFileSync(new URL('../../docs/reference/agents.md', import.meta.url), 'utf8')
  const section = page.split('\n## ').find((text) => text.startsWith('What each agent reports'))
  const rows = section.match(/^\| `.*/gm).map((row) => row.split('|').map((cell) => cell.trim()))
  expect(rows.map(([, id, , cost, allowance, , leavesOut]) => [id, cost, allowance, leavesOut])).toEqual(
    builtInAgents.map(({id, reportsCost, reportsAllowance, leavesOut = ''}) => [
      `\`${id}\``,
      reportsCost ? 'yes' : 'no',
      reportsAllowance ? 'yes' : 'no',
      leavesOut,
    ]),
  )
})

const priced = {inputTokens: 9, cachedTokens: 0, outputTokens: 1, costUsd: 0.1}

test.each([
  ['codex', {maxTokens: 99}, priced, false, 'The figures of Codex leave out subagents'],
  ['codex', {}, priced, true, undefined],
  ['claude', {maxCostUsd: 9}, priced, false, undefined],
  ['claude', {maxCostUsd: 9}, null, true, 'An attempt was cut off'],
  ['pi', {maxCostUsd: 9}, {...priced, costUsd: 0}, false, 'tokens but no cost'],
  ['pi', {maxTokens: 99}, {...priced, costUsd: 0}, false, undefined],
])('%s with the caps %j, the usage %j and cut off %s warns once of: %s', (id, limits, usage, wasCutOff, gap) => {
  const warnings = []
  const budget = new Budget(limits, (text) => warnings.push(text))
  for (const _ of [1, 2]) {
    budget.requireMeters([agentNamed(id, builtInAgents)])
    budget.spend(usage, wasCutOff)
  }
  expect(warnings).toEqual(gap ? [expect.stringContaining(gap)] : [])
})
