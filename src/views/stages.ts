import type {RunEvent} from '../model/events'

/** What a try is at, in the order in which it first gets there when it is gated alone. */
export const stages = ['building', 'gating', 'queued', 'landing'] as const
export type Stage = (typeof stages)[number]

/** `event` is one of the try's own. A serial run has no queue, so its gates alone tell. */
export function stageAfter(stage: Stage, event: RunEvent): Stage {
  if (event.type === 'gate-started') return 'gating'
  if (event.type !== 'queue-stage') return stage
  if (event.stage !== 'left') return event.stage
  // Without a place it waits for nobody, and its checks go on.
  return stage === 'queued' ? 'gating' : stage
}
