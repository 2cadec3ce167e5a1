import type {JSX} from 'preact'
import {useLayoutEffect} from 'preact/hooks'

const keys = [
  ['j k', 'Next and previous task'],
  ['r', 'Mark as read, or as unread'],
  ['d', 'Go to the diff'],
  ['↑ ↓', 'Move between its lines'],
  ['Enter', 'Comment on the line'],
  ['Esc', 'Leave a text box, and keep its text'],
  ['m', 'Write feedback or an answer'],
  ['Ctrl+Enter', 'Send it, with your comments'],
  ['u', 'Undo the task'],
  ['?', 'Show these keys'],
] as const

/** A key that is typed into a text box, or held with a modifier, is left alone. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const action = actions[event.key]
      const isTyping = event.target instanceof HTMLTextAreaElement
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return
      event.preventDefault()
      action()
    }
    addEventListener('keydown', press)
    return () => removeEventListener('keydown', press)
  })
}

export function focusOn(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus()
}

export function KeyHelp(): JSX.Element {
  useKeys({'?': () => document.getElementById('keys')?.togglePopover()})
  return (
    <section id="keys" popover="auto" aria-label="Keys">
      <h2>Keys</h2>
      <dl>
        {keys.map(([names, meaning]) => (
          <div key={names}>
            <dt>
              {names.split(' ').map((name) => (
                <kbd key={name}>{name}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </section>
  )
}
