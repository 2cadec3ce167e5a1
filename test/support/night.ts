import {join} from 'node:path'
import {blocked, done, ended, failed, started} from './run-events'
import {plannedProject} from './scratch'

export const hostile =
  '<img src=x onerror="document.title=1"></style><script>document.title=1</script> $(touch pwned) {{project}} ' +
  '![a](pixel.png) `` \u001b[31mred\u001b]0;title\u0007\n# heading'
const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const at = (minutes: number) => new Date(Date.UTC(2026, 0, 1, 0, minutes)).toISOString()

/** A project after a run of 100 minutes with two workers, a wait and a pause. `text` is in each field of free text. */
export function projectAfterNight(text = 'Some text') {
  const project = plannedProject([
    {id: 'a', status: 'completed'},
    {id: "b's", title: text, status: 'failed', blockedReason: text},
    {id: 'c', status: 'blocked', blockedReason: 'Needs the API key'},
  ])
  const folder = '.ralph-wiggum/logs/night'
  project.sh(`mkdir -p ${folder} && cd ${folder} && echo ${pixel} | base64 -d > 'cart (1).png' && ln -s cart* link.png`)
  const artifacts = ['cart (1).png', 'link.png', 'gone.png'].map((name) => join(project.dir, folder, name))
  const usage = {inputTokens: 900, cachedTokens: 0, outputTokens: 100, costUsd: 0.5}
  const attempt = (iteration: number, taskId: string, worker: number, from: number, to: number, end: object) => {
    const which = {iteration, taskId, title: text}
    return [
      {
        type: 'attempt-started',
        at: at(from),
        ...which,
        worker,
        attempt: 1,
        maxAttempts: 3,
        agent: 'claude',
        model: text,
      },
      {type: 'attempt-ended', at: at(to), ...which, durationMs: (to - from) * 60_000, tools: {}, usage, ...end},
    ]
  }
  const gate = (minute: number, taskId: string, passed: boolean) => {
    return {type: 'gate-ended', at: at(minute), taskId, command: text, passed, durationMs: 4000}
  }
  const events = [
    started({runId: 'night', branch: text}),
    {type: 'notice', at: at(0), level: 'warning', text},
    ...attempt(1, 'a', 1, 0, 20, {outcome: 'rejected', cause: 'gate', reason: text}),
    ...attempt(2, "b's", 2, 5, 30, {outcome: 'rejected', cause: 'crash', reason: text}),
    gate(19, 'a', false),
    failed({at: at(30), taskId: "b's"}),
    {type: 'waiting', at: at(30), agent: 'claude', reason: text, until: at(60), again: false},
    ...attempt(3, 'a', 1, 61, 80, {outcome: 'verified', artifacts}),
    gate(79, 'a', true),
    done({at: at(80), taskId: 'a', commit: 'abc1234def', files: ['src/cart.ts', text]}),
    {type: 'paused', at: at(80)},
    {type: 'resumed', at: at(85)},
    ...attempt(4, 'c', 1, 90, 100, {outcome: 'blocked'}),
    blocked({at: at(100), taskId: 'c'}),
    ended({at: at(100), reason: 'stuck', message: text}),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
  return project.write(journalOf('night'), events.map((event) => `${JSON.stringify(event)}\n`).join(''))
}

export function journalOf(runId: string) {
  return `.git/ralph-wiggum/project/runs/${runId}/journal.jsonl`
}
