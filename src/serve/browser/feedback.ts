import type {LineComment, TaskNotes} from '../../model/review-notes'

const longestQuote = 200

export function writtenComments({comments}: TaskNotes): LineComment[] {
  return comments.filter(({text}) => text.trim())
}

export function placeOf({path, side, line}: Pick<LineComment, 'path' | 'side' | 'line'>): string {
  return `${path}:${line}${side === 'old' ? ' (removed)' : ''}`
}

/** The notes as the one text that an agent is given. Each comment quotes its line. */
export function feedbackOf(notes: TaskNotes): string {
  const comments = writtenComments(notes).map((comment) => {
    const quote = [...comment.code.trim()].slice(0, longestQuote).join('')
    return `${comment.text.trim()}\n(about ${placeOf(comment)}${quote && `: \`${quote}\``})`
  })
  return [notes.message.trim(), ...comments].filter(Boolean).join('\n\n')
}
