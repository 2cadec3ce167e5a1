import type {EventOf, Listener, RunEvent} from '../../model/events'

const signsOfWork: readonly RunEvent['type'][] = [
  'attempt-started',
  'task-done',
  'task-added',
  'waiting',
  'awaiting-answers',
]
const endsWithNothingToDo: readonly EventOf<'run-ended'>['reason'][] = ['done', 'stuck']

/**
 * Keeps a scheduled run's events from its listeners until it has work or trouble. Whether it has any is known only
 * once it has merged, imported and read the phone's answers. A run with neither leaves no record and sends nothing.
 */
export class QuietStart {
  end?: EventOf<'run-ended'>
  private isIdle = true

  get endedIdle(): boolean {
    return this.isIdle && this.end !== undefined
  }

  readonly hold = (listener: Listener): Listener => {
    const held: RunEvent[] = []
    return {
      onEvent: (event) => {
        if (event.type === 'run-ended') this.end = event
        if (isNews(event)) this.isIdle = false
        held.push(event)
        if (!this.isIdle) for (const each of held.splice(0)) listener.onEvent(each)
      },
      catchUp: async () => listener.catchUp?.(),
      close: async () => listener.close?.(),
    }
  }
}

function isNews(event: RunEvent): boolean {
  if (event.type === 'run-ended') return !endsWithNothingToDo.includes(event.reason)
  if (event.type === 'notice') return event.urgent === true
  return signsOfWork.includes(event.type)
}
