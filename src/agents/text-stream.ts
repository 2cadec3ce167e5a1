import {auditShape, startOfAudit} from '../model/audit'
import {printable, tail} from '../model/text'
import type {AgentEvent, Decoder} from './agent'

const finalLines = 40
const longestLine = 8000
const longestAudit = 300_000
const fence = /^\s*(```|~~~)/

/** For a program that prints plain text: its final message is the end of what it printed after any echo of the prompt. */
export function textStream(prompt: string): Decoder {
  const promptEnd = prompt
    .split('\n')
    .filter((line) => line.trim())
    .slice(-2)
  let lines: string[] = []
  // An audit is as long as its spec has criteria, so it is kept from where it begins.
  const asksForAudit = prompt.includes(auditShape)
  let printed = ''

  const final = (): AgentEvent => {
    const audit = startOfAudit(printed)
    if (audit !== undefined) return {kind: 'final', text: printed.slice(audit)}
    // The cut may have fallen inside a code block, whose closing fence would then read as an opening one.
    const cutInBlock = lines.length === finalLines && lines.filter((line) => fence.test(line)).length % 2 === 1
    return {
      kind: 'final',
      text: lines.slice(cutInBlock ? lines.findIndex((line) => fence.test(line)) + 1 : 0).join('\n'),
    }
  }
  const decode = (raw: string): AgentEvent[] => {
    const text = printable(tail(raw, longestLine))
    if (!text.trim()) return []
    if (lines.push(text) > finalLines) lines.shift()
    if (asksForAudit && !fence.test(text)) printed += `${printable(raw)}\n`
    if (printed.length > 2 * longestAudit) printed = printed.slice(-longestAudit)
    if (promptEnd.every((line, index) => lines.at(index - promptEnd.length) === line)) {
      lines = []
      printed = ''
    }
    const line: AgentEvent = {kind: 'text', text, noVerdict: true}
    // A line that may end in a marker is offered at once, in case the program then fails to exit.
    return />[*_`]*\s*$/.test(text) ? [line, final()] : [line]
  }
  return Object.assign(decode, {finish: () => [final()]})
}
