import type {JSX} from 'preact'
import {useLayoutEffect, useRef} from 'preact/hooks'
import type {LineComment} from '../../model/review-notes'
import type {DiffLine} from '../page-data'
import {placeOf} from './feedback'
import type {EditNotes} from './use-notes'

interface Props {
  path: string
  line: DiffLine
  comments: readonly LineComment[]
  edit: EditNotes
  isTabStop: boolean
}

export function Line({path, line: {oldNumber, newNumber, tokens}, comments, edit, isTabStop}: Props): JSX.Element {
  const kind = oldNumber === null ? 'added' : newNumber === null ? 'removed' : 'kept'
  const place = {path, side: kind === 'removed' ? 'old' : 'new', line: newNumber ?? oldNumber ?? 0} as const
  const isHere = (comment: LineComment): boolean => placeOf(comment) === placeOf(place)
  const comment = comments.find(isHere)
  const button = useRef<HTMLButtonElement>(null)
  const box = useRef<HTMLTextAreaElement>(null)

  // Only a comment that the user has just opened takes the focus, and not one that was saved earlier.
  const wantsFocus = useRef(false)
  useLayoutEffect(() => {
    if (wantsFocus.current) box.current?.focus()
    wantsFocus.current = false
  })

  const open = (): void => {
    box.current?.focus()
    if (comment) return
    wantsFocus.current = true
    const code = tokens.map(([text]) => text).join('')
    edit((notes) => ({comments: [...notes.comments, {...place, code, text: ''}]}))
  }
  const write = (text: string): void =>
    edit((notes) => ({comments: notes.comments.map((each) => (isHere(each) ? {...each, text} : each))}))
  const remove = (): void => {
    edit((notes) => ({comments: notes.comments.filter((each) => !isHere(each))}))
    button.current?.focus()
  }
  const leave = (): void => (comment?.text.trim() ? button.current?.focus() : remove())

  return (
    <>
      <div class={`line ${kind}`}>
        <button
          ref={button}
          type="button"
          tabIndex={isTabStop ? 0 : -1}
          aria-label={`Comment on ${placeOf(place)}`}
          title="Comment on this line"
          onClick={open}
        >
          <span>{oldNumber}</span>
          <span>{newNumber}</span>
        </button>
        <code>
          {tokens.map(([text, classes], position) =>
            classes ? (
              <span key={position} class={classes}>
                {text}
              </span>
            ) : (
              text
            ),
          )}
        </code>
      </div>
      {comment && (
        <div class="comment">
          <textarea
            ref={box}
            rows={1}
            aria-label={`Your comment on ${placeOf(place)}`}
            placeholder="What should be different here?"
            value={comment.text}
            onInput={({currentTarget}) => write(currentTarget.value)}
            onKeyDown={({key}) => key === 'Escape' && leave()}
          />
          <button type="button" class="link" onClick={remove}>
            Remove
          </button>
        </div>
      )}
    </>
  )
}
