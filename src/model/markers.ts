import {cut, oneLine} from './text'

export type Signal = {kind: 'done'} | {kind: 'blocked'; reason: string} | {kind: 'question'; reason: string}

interface Marker {
  pattern: RegExp
  signal: (text: string) => Signal
}

const decoration = '[*_`]*'
const body = String.raw`((?:(?!<TASK_[BQ]|</?promise>)[\s\S]){0,8000}?)`
const marker = (source: string, signal: Marker['signal']): Marker => ({
  pattern: new RegExp(String.raw`${source}(?=${decoration}\.?[ \t]*$)`, 'gm'),
  signal,
})
const done = (): Signal => ({kind: 'done'})
const blocked = (reason: string): Signal => ({kind: 'blocked', reason: reason || 'The agent gave no reason.'})
const question = (reason: string): Signal => ({
  kind: 'question',
  reason: reason || 'The agent asked an empty question.',
})

const blockedMarkers: Marker[] = [
  marker(`<TASK_QUESTION>${body}</TASK_QUESTION>`, question),
  marker(String.raw`<promise>\s*DECIDE:${body}</promise>`, question),
  marker(`<TASK_BLOCKED>${body}</TASK_BLOCKED>`, blocked),
  marker(String.raw`<TASK_BLOCKED(?:\s+reason\s*=\s*["'“”‘’]${body}["'“”‘’])?\s*/?>`, blocked),
  marker(String.raw`<TASK_BLOCKED(?:\s+reason\s*=|:)?\s+([^<>\n]+)>`, blocked),
  marker(String.raw`<promise>\s*BLOCKED(?::${body})?</promise>`, blocked),
]
const doneMarkers: Marker[] = [
  marker(String.raw`<TASK_DONE\s*/?>`, done),
  marker(String.raw`<promise>\s*(?:DONE|COMPLETE)\s*</promise>`, done),
]
/** It ends a task. To a loop, which has no tasks, it says that there is more to do. */
const nextTaskMarker = marker(String.raw`<promise>\s*READY_FOR_NEXT_TASK\s*</promise>`, done)

/** A loop's own words for done and for giving up, each said as `<promise>TEXT</promise>`. Only a loop has them. */
export interface Promises {
  done?: string
  abort?: string
}

/** In order of precedence: blocked wins over done. */
function markersFor(promises: Promises | undefined): Marker[] {
  if (!promises) return [...blockedMarkers, ...doneMarkers, nextTaskMarker]
  const promised = (text: string, signal: Marker['signal']): Marker =>
    marker(String.raw`<promise>\s*${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}\s*</promise>`, signal)
  return [
    ...(promises.abort
      ? [promised(promises.abort, () => blocked(`It gave the abort promise, ${promises.abort}.`))]
      : []),
    ...blockedMarkers,
    ...(promises.done ? [promised(promises.done, done)] : doneMarkers),
  ]
}

const startsLine = new RegExp(String.raw`^\s*${decoration}$`)
const followsSentence = new RegExp(String.raw`[.!?。！？][)"'”’]?${decoration}\s*${decoration}$`)
const endsMessage = new RegExp(String.raw`^${decoration}\.?\s*$`)

/** What an agent's final message claims. docs/reference/prompts.md has the rules. */
export function readSignal(message: string, promises?: Promises): Signal | undefined {
  return countingMarkers(withoutLearnings(normalise(message)), promises)[0]?.signal
}

/** Turns any marker that would count into a quotation, so that a prompt is no signal when it is echoed. */
export function quoteMarkers(prompt: string, promises?: Promises): string {
  const text = normalise(prompt)
  const starts = new Set(countingMarkers(text, promises).map(({lineStart}) => lineStart))
  return text.replace(/^/gm, (_, offset: number) => (starts.has(offset) ? '> ' : ''))
}

function normalise(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}

function countingMarkers(text: string, promises?: Promises): {signal: Signal; lineStart: number}[] {
  const blocks = codeBlocks(text)
  return markersFor(promises).flatMap(({pattern, signal}) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const lineStart = text.lastIndexOf('\n', match.index) + 1
      const before = text.slice(lineStart, match.index)
      const after = text.slice(match.index + match[0].length)
      const block = blocks.find(({start, end}) => start <= match.index && match.index < end)
      const counts = block
        ? block.content.trim() === match[0] && text.slice(block.end).trim() === ''
        : startsLine.test(before) || (!/^\s*>/.test(before) && followsSentence.test(before) && endsMessage.test(after))
      return counts ? {signal: signal(match[1]?.trim() ?? ''), lineStart} : []
    }),
  )
}

function codeBlocks(text: string): {start: number; end: number; content: string}[] {
  const fenced =
    /^[ \t]*(?<fence>`{3,}(?=[^`\n]*$)|~{3,}).*\n(?<code>[\s\S]*?)(?:^[ \t]*\k<fence>[`~]*[ \t]*$|(?![\s\S]))/
  // As in Markdown, it may open the message, and an empty line does not end it.
  const indented = /(?<=\n\n|(?<![\s\S])\n?)(?:(?: {4}|\t).*\n*)+/
  return [...text.matchAll(new RegExp(`${fenced.source}|${indented.source}`, 'gm'))].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    content: match.groups?.code ?? match[0],
  }))
}

const tag = /^[ \t]*<LEARNING>((?:(?!<\/?LEARNING>)[\s\S]){1,4000})<\/LEARNING>[ \t]*\r?$/gm
const mostPerAttempt = 5

export function learningsIn(message: string): string[] {
  const texts = [...message.matchAll(tag)].map(([, text = '']) => cut(oneLine(text), 300))
  return texts.filter(Boolean).slice(0, mostPerAttempt)
}

export function withoutLearnings(message: string): string {
  return message.replace(tag, '')
}

const assumption = /<ASSUMPTION>((?:(?!<\/?ASSUMPTION>)[\s\S]){1,4000})<\/ASSUMPTION>/g

/** Wherever in the message they stand, since a lost one is a choice that the user never hears of. */
export function assumptionsIn(message: string): string[] {
  return [...message.matchAll(assumption)].map(([, text = '']) => cut(oneLine(text), 500)).filter(Boolean)
}

/** For the commit's body and the agent's account. Each ends its sentence, since the progress file joins the lines. */
export function withPlainAssumptions(message: string): string {
  return message.replace(assumption, (_, text: string) => `Assumed: ${text.trim().replace(/(?<![.!?。])$/, '.')}`)
}
