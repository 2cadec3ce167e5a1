import {readFileSync} from 'node:fs'
import {platform} from '../../../src/system/platform/current'
import type {Scratch} from '../../support/scratch'

/** What this project's runs started and is still alive: nothing else has its folder in the environment. */
export function survivors(project: Scratch) {
  return platform.processes.list().filter((entry) => entry.environment().includes(`CRASH_TEST=${project.root}`))
}

/** Kills a run and all that it or an earlier one started, giving none of them time to react. */
export function cutPower(project: Scratch, pid: number) {
  send(pid, 'SIGSTOP')
  // First, because a git command is over before the whole process table has been read.
  for (const child of childrenOf(pid)) send(child, 'SIGKILL')
  send(pid, 'SIGKILL')
  killSurvivors(project)
}

export function killSurvivors(project: Scratch) {
  for (let left = survivors(project); left.length > 0; left = survivors(project)) {
    for (const {pid} of left) send(pid, 'SIGKILL')
  }
}

function childrenOf(pid: number): number[] {
  try {
    return (readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []).map(Number)
  } catch {
    // Not every kernel has this file.
    return []
  }
}

function send(pid: number, signal: NodeJS.Signals) {
  try {
    process.kill(pid, signal)
  } catch {
    // It ended by itself meanwhile.
  }
}
