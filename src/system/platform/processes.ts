import {Problem} from '../../model/problem'
import {exitCodes} from '../../model/run-end'

/** A pid alone may have been reused. With its start time it names one process. */
export interface ProcessId {
  pid: number
  started: string
}

export interface ProcessEntry extends ProcessId {
  name: string
  parent: number
  session?: number
  environment(): string[]
  cwd(): string | undefined
}

/** A span of the clock in which a pid can have been no process's but our child's. */
export interface Tenure {
  pid: number
  from: number
  /** Unset until we have seen the child exit. */
  until?: number
}

/** How to recognise the processes that we started, and the ones that those started. */
export interface Family {
  /** `NAME=value`, unique to the family and inherited through the environment. */
  marks: readonly string[]
  /** Children of ours that each began a session. */
  leaders: readonly ProcessId[]
  /** No member started before this one, so older processes need not be looked into. */
  eldest?: ProcessId
  /** The eldest is too young for pids to have come full circle, so no member has a lower one. */
  isBrief?: boolean
  /** Asked of a process in a session whose leader has gone, since the session's number may have been reused. */
  vouchFor?: (entry: ProcessEntry) => boolean
  /** For a system that shows neither sessions nor environments. */
  tenure?: Tenure
}

/** Taken for an empty table, it would let a second run have the lock. */
export function unreadableTable(program: string, why: string): Problem {
  const nextStep = `Make sure that you may run ${program}, then run the command again.`
  return new Problem(`${program} could not list the processes: ${why}`, nextStep, exitCodes.fault)
}
