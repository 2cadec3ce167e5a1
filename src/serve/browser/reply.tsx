import type {JSX} from 'preact'
import {useLayoutEffect, useState} from 'preact/hooks'
import type {TaskNotes} from '../../model/review-notes'
import type {PageRequest, TaskEntry} from '../page-data'
import {feedbackOf, placeOf, writtenComments} from './feedback'
import {focusOn, useKeys} from './keys'
import type {EditNotes} from './use-notes'
import type {Requests} from './use-requests'

interface Sending {
  label: string
  prompt: string
  requests(taskId: string, text: string, fresh: boolean): PageRequest[]
}

const hint: Sending = {
  label: 'Send hint',
  prompt: 'Anything that its agent should know?',
  requests: (taskId, text) => [{type: 'hint', taskId, text}],
}
const retry: Sending = {
  label: 'Retry with this',
  prompt: 'What should the next try do differently?',
  requests: (taskId, text) => [
    {type: 'hint', taskId, text},
    {type: 'retry', taskId},
  ],
}

/** What the user's words become, by the task's status. */
const sendings: Record<TaskEntry['status'], Sending> = {
  completed: {
    label: 'Send back',
    prompt: 'Say what to change, or click a line’s number',
    requests: (taskId, text, fresh) => [{type: 'redo', taskId, text, fresh}],
  },
  blocked: {label: 'Answer', prompt: 'Your answer', requests: (taskId, text) => [{type: 'answer', taskId, text}]},
  failed: retry,
  skipped: retry,
  pending: hint,
  in_progress: hint,
}

interface Props {
  task: TaskEntry
  notes: TaskNotes
  edit: EditNotes
  requests: Requests
}

export function Reply({task: {id: taskId, status}, notes, edit, requests}: Props): JSX.Element {
  const [fresh, setFresh] = useState(false)
  const [asksToUndo, setAsksToUndo] = useState(false)
  const progress = requests.progressOf(taskId)
  const isBusy = progress?.isBusy ?? false
  const isLanded = status === 'completed'
  const sending = sendings[status]
  const feedback = feedbackOf(notes)
  const comments = writtenComments(notes)

  const send = async (): Promise<void> => {
    if (isBusy || !feedback) return
    if (!(await requests.send(taskId, 'Sending…', sending.requests(taskId, feedback, fresh)))) return
    // What was typed while the request was under way has not been sent.
    edit((now) => ({
      message: now.message === notes.message ? '' : now.message,
      comments: now.comments.filter((comment) => !notes.comments.includes(comment)),
    }))
  }
  const act = (type: 'undo' | 'retry' | 'skip', doing: string): void => {
    setAsksToUndo(false)
    if (!isBusy) void requests.send(taskId, doing, [{type, taskId}])
  }
  useSendKey(() => void send())
  useKeys({m: () => focusOn('#message'), u: () => setAsksToUndo(isLanded), Escape: () => setAsksToUndo(false)})
  useLayoutEffect(() => {
    if (asksToUndo) focusOn('#undo')
  }, [asksToUndo])

  return (
    <section class="reply" aria-label="Your reply">
      <div role="status">{progress && <p class={`remark said ${progress.tone}`}>{progress.text}</p>}</div>
      {comments.length > 0 && (
        <details class="faint">
          <summary>{comments.length === 1 ? '1 comment goes' : `${comments.length} comments go`} with it</summary>
          {comments.map((comment) => (
            <p key={placeOf(comment)} class="said">
              <code>{placeOf(comment)}</code> {comment.text}{' '}
              <button
                type="button"
                class="link"
                onClick={() => edit((now) => ({comments: now.comments.filter((each) => each !== comment)}))}
              >
                Remove
              </button>
            </p>
          ))}
        </details>
      )}
      <textarea
        id="message"
        rows={1}
        aria-label="Your message"
        placeholder={sending.prompt}
        value={notes.message}
        onInput={({currentTarget: {value}}) => edit(() => ({message: value}))}
        onKeyDown={({key, currentTarget}) => key === 'Escape' && currentTarget.blur()}
      />
      {asksToUndo && isLanded ? (
        <div key="confirm" class="actions">
          <span>A new commit takes this work back, if the gates pass.</span>
          <button type="button" id="undo" class="primary bad apart" onClick={() => act('undo', 'Running the gates…')}>
            Undo it
          </button>
          {/* Last, where the second half of a double click on Undo falls. */}
          <button type="button" onClick={() => setAsksToUndo(false)}>
            Keep it
          </button>
        </div>
      ) : (
        <div key="choose" class="actions">
          <button type="button" class="primary" aria-disabled={isBusy || !feedback} onClick={() => void send()}>
            {sending.label}
          </button>
          {isLanded && (
            <label class="check" title="Undo the task and build it anew, in place of a follow-up">
              <input type="checkbox" checked={fresh} onChange={() => setFresh(!fresh)} /> Start afresh
            </label>
          )}
          <span class="apart" />
          {isLanded && (
            <button type="button" aria-disabled={isBusy} onClick={() => setAsksToUndo(true)}>
              Undo…
            </button>
          )}
          {['blocked', 'failed', 'skipped'].includes(status) && (
            <button type="button" aria-disabled={isBusy} onClick={() => act('retry', 'Sending…')}>
              Retry
            </button>
          )}
          {['blocked', 'failed', 'pending'].includes(status) && (
            <button type="button" aria-disabled={isBusy} onClick={() => act('skip', 'Sending…')}>
              Skip
            </button>
          )}
        </div>
      )}
    </section>
  )
}

/** Unlike the other keys, it works in a text box too. */
function useSendKey(send: () => void): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return
      event.preventDefault()
      send()
    }
    addEventListener('keydown', press)
    return () => removeEventListener('keydown', press)
  })
}
