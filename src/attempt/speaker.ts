import type {Dialogue} from '../agents/agent'
import {type AwakeTimer, awakeTimer} from '../system/awake-timer'
import type {Speaker} from '../system/supervise'

/** A program in the wrong mode, or one that waits for a person, would otherwise sit out the whole idle timeout. */
const openingMs = 120_000

/** Joins a dialogue to its program, and calls `giveUp` if that does not get as far as the prompt in time. */
export function speakerFor(dialogue: Dialogue, giveUp: () => void): Speaker & {stopTiming(): void} {
  let timer: AwakeTimer | undefined
  return {
    start(input) {
      timer = awakeTimer(openingMs, () => dialogue.refusal && giveUp())
      dialogue.start(input)
    },
    cancel: () => dialogue.cancel(),
    stopTiming: () => timer?.cancel(),
  }
}
