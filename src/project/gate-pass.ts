import {rmSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod'
import type {Project} from './locate'
import {stateFile} from './state-file'

const gatePassSchema = z.object({
  commit: z.string().regex(/^[0-9a-f]{40,}$/),
  /** When the last gate ended. */
  at: z.number(),
  /** The paths that were in the tree then, and that the commit does not vouch for. */
  extras: z.array(z.string()),
  /** A digest of the plan, the progress and the learnings as the run left them. */
  records: z.string(),
  /** A digest of what else the gates depend on. */
  conditions: z.string(),
})

/** All gates have passed on a commit. */
export type GatePass = z.infer<typeof gatePassSchema>

const name = 'gate-pass.json'
const stored = stateFile<GatePass | undefined>(name, gatePassSchema, undefined)

export function saveGatePass(project: Project, pass: GatePass): void {
  stored.write(project, pass)
}

/** Removes it too, so that a run which crashes leaves none. */
export function takeGatePass(project: Project): GatePass | undefined {
  const pass = stored.read(project)
  forgetGatePass(project)
  return pass
}

export function forgetGatePass({state}: Project): void {
  rmSync(join(state, name), {force: true})
}
