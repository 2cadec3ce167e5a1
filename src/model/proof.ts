import * as z from 'zod'

/** Whether a task's `verify` fails without its work. */
export const proofSchema = z.enum(['proven', 'unproven'])
export type Proof = z.infer<typeof proofSchema>

interface ProvableTask {
  status: string
  completedBy?: string
  proof?: unknown
}

/** Any other value under `proof` is the user's own, from before the key had a meaning. */
export function isProof(value: unknown): value is Proof {
  return proofSchema.safeParse(value).success
}

/** Only a task that a run has landed has one. */
export function proofOf({status, completedBy, proof}: ProvableTask): Proof | null {
  return status === 'completed' && !completedBy && isProof(proof) ? proof : null
}

/** The change to a task that sets or clears its proof, and never overwrites a value of the user's. */
export function proofChange(task: ProvableTask, proof?: Proof): {proof?: Proof} {
  return task.proof === undefined || isProof(task.proof) ? {proof} : {}
}
