import {readFileSync} from 'node:fs'
import {expect, test} from 'vitest'
import {claude} from '../../src/agents/claude'
import {opencode} from '../../src/agents/opencode'

const inputTokensIn = (events) => events.flatMap(({usage}) => usage?.inputTokens ?? [])

test.for([
  ['includes the earlier turns', 800],
  ['was begun anew', 500],
] as const)("a resumed Claude Code's total that %s counts only the new turn", ([, total]) => {
  const counted = new Map()
  const play = (turn: number, inputTokens: number) => {
    const result = {type: 'result', session_id: 's', usage: {input_tokens: turn}, modelUsage: {m: {inputTokens}}}
    return inputTokensIn(claude.decoder('', counted)(JSON.stringify(result)))
  }
  expect([play(300, 300), play(500, total)]).toEqual([[300], [500]])
})

test("an OpenCode subagent's export counts once, though a resumed session names it again", () => {
  const exported = readFileSync(
    new URL('../fixtures/recordings/opencode/subagent-export.json', import.meta.url),
    'utf8',
  )
  const counted = new Map()
  const read = () => inputTokensIn(opencode.decoder('', counted).sessions.read(exported))
  expect(read()[0]).toBeGreaterThan(0)
  expect(read()).toEqual([0])
})
