import type {EventOf, RunEvent} from '../model/events'

export interface Session {
  agent: string
  id: string
  /** Where it ran. */
  dir?: string
}

/** The latest session in which an agent built on the task. `events` are in the order in which they happened. */
export function lastSession(events: readonly RunEvent[], taskId: string): Session | undefined {
  let started: EventOf<'attempt-started'> | undefined
  let session: Session | undefined
  for (const event of events) {
    if (event.type !== 'attempt-started' && event.type !== 'attempt-ended') continue
    if (event.taskId !== taskId || event.role) continue
    if (event.type === 'attempt-started') started = event
    else if (started && event.sessionId) session = {agent: started.agent, id: event.sessionId, dir: started.dir}
  }
  return session
}
