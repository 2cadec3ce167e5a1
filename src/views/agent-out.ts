import {formatLocalTime} from '../model/duration'
import type {EventOf} from '../model/events'

/** What follows from an agent being out, for the terminal and the phone alike. */
export function agentOutLines({agent, until, successor, nextStep}: EventOf<'agent-out'>): string[] {
  return [
    successor && `${successor} carries on.`,
    until && `${agent} returns after ${formatLocalTime(Date.parse(until))}.`,
    nextStep,
  ].filter((line): line is string => Boolean(line))
}
