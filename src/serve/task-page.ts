import type {FileDiff, TaskDiff} from '../model/diff'
import {oneLine, printable} from '../model/text'
import {formatCost, formatTokens} from '../model/usage'
import {dotted, outcomeWords, spending} from '../ui/figures'
import {toneOf} from '../ui/report-summary'
import {reviewHeadline} from '../views/account'
import {proofNote} from '../views/event-words'
import {reworkNote} from '../views/rework'
import type {TaskDetails} from '../views/task-history'
import {highlightedHunks} from './highlight'
import type {FileView, TaskPage, Tone} from './page-data'

/** The files after this many lines wait until they are opened, so that a large task still shows at once. */
const mostOpenLines = 1500

export function taskPage(details: TaskDetails, diff: TaskDiff | null): TaskPage {
  const {id, description, acceptanceCriteria, tries, parkedBranch, tokens, costUsd} = details
  const source = diff?.source === 'parked' ? `parked on ${parkedBranch}` : diff?.commit.slice(0, 7)
  return {
    facts: oneLine(
      dotted(id, source, tokens && formatTokens(tokens), costUsd && formatCost(costUsd, details.costIsEstimate)),
    ),
    description: description && printable(description),
    criteria: acceptanceCriteria.map(printable),
    remarks: remarksOn(details),
    tries: tries.map(({outcome, agent, durationMs, costUsd, costIsEstimate, reason, output}) => ({
      outcome: outcomeWords(outcome),
      tone: toneOf(outcome),
      facts: oneLine(dotted(agent, durationMs !== null && spending(durationMs, 0, costUsd, costIsEstimate))),
      reason: reason && printable(reason),
      output: output && printable(output),
    })),
    files: diff && filesOf(diff),
  }
}

function remarksOn(details: TaskDetails): TaskPage['remarks'] {
  const {status, question, reason, flags, proof, account, review, answers, replacedBy, rework} = details
  const remark = (heading: string, text: string | false | null, tone: Tone = 'idle'): TaskPage['remarks'] =>
    text ? [{heading: oneLine(heading), text: printable(text), tone}] : []
  return [
    ...remark(rework?.followUpOf ? 'A follow-up' : 'Since it landed', reworkNote(rework)),
    ...remark('The agent asks', question, 'caution'),
    ...remark('Why it was set aside', !question && reason, toneOf(status)),
    ...remark('It may have weakened the checks', flags.join('\n'), 'bad'),
    ...remark('Proof', proof && proofNote(proof), proof === 'proven' ? 'good' : 'caution'),
    ...remark('The agent assumed', details.assumptions.join('\n'), 'caution'),
    ...remark('The agent says', account),
    ...(review ? remark(reviewHeadline(review), review.text ?? 'It gave no reason.', toneOf(review.verdict)) : []),
    ...remark('You answered', answers.map(({answer}) => answer).join('\n')),
    ...remark('Replaced by', replacedBy.join(', ')),
  ]
}

function filesOf({files}: TaskDiff): FileView[] {
  let lines = 0
  return files.map((file) => {
    const isOpen = !file.folded && lines < mostOpenLines
    if (isOpen) lines += file.added + file.removed
    return fileView(isOpen ? file : {...file, patch: null})
  })
}

export function fileView({patch, ...file}: FileDiff): FileView {
  return {...file, hunks: patch === null ? null : highlightedHunks(file.path, patch)}
}
