import {Problem} from '../model/problem'
import {cli} from '../model/text'
import type {Project} from '../project/locate'
import {liveHolder} from '../project/lock'

/** A run takes a change to a config file for the agent's, and undoes it. */
export function refuseDuringRun(project: Project): void {
  const holder = liveHolder(project)
  if (!holder) return
  throw new Problem(`A ${holder.mode} is running in this working tree.`, `Wait for it, or end it with \`${cli} stop\`.`)
}
