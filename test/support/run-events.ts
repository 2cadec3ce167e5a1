const at = '2026-01-01T00:00:00Z'
const counts = {total: 3, pending: 0, inProgress: 0, completed: 3, blocked: 0, failed: 0, skipped: 0}
const usage = {inputTokens: 1200, cachedTokens: 0, outputTokens: 300, costUsd: 1.42}
const task = {taskId: 'cart-1', title: 'Add the cart'}
const event =
  (type: string, defaults: object) =>
  (fields: object = {}) => ({type, at, ...defaults, ...fields})

/** Events as a run emits them, with any field replaced. */
export const started = event('run-started', {
  ...{runId: 'r', mode: 'build', pid: 1, project: 'shop', agent: 'claude', branch: 'main'},
  ...{done: 0, total: 3},
})
export const done = event('task-done', {...task, files: [], done: 1, total: 3})
export const planned = event('spec-planned', {taskId: 'cart', title: 'Cart', tasks: 4, done: 1, total: 2})
export const audited = event('spec-audited', {specId: 'cart', title: 'Cart', round: 1, criteria: [], added: []})
export const blocked = event('task-blocked', {...task, reason: 'Needs the API key', isQuestion: false})
export const failed = event('task-failed', {...task, reason: 'npm test failed'})
export const ended = event('run-ended', {
  reason: 'done',
  exitCode: 0,
  message: 'All done.',
  counts,
  durationMs: 754_000,
  usage,
})
