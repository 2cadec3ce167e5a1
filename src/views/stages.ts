import type {RunEvent} from '../model/events'

/** What a try can be at, in the usual order. */
export const stages = ['building', 'queued', 'gating', 'landing'] as const
export type Stage = (typeof stages)[number]

/** `event` is one of the try's own. A serial run has no queue, so its gates alone tell. */
export function stageAfter(stage: Stage, event: RunEvent): Stage {
  if (event.type === 'gate-started') return 'gating'
  if (event.type !== 'queue-stage') return stage
  if (event.stage !== 'left') return event.stage
  // Without a place it waits for nobody, and its checks go on.
  return stage === 'queued' ? 'gating' : stage
}
