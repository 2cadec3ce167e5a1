import * as z from 'zod'
import type {Parallelism} from './parallelism'

export const estimateSchema = z.object({
  /** How many earlier tasks it goes by. */
  basedOn: z.number(),
  perTaskMs: z.number(),
  /** With one worker. */
  durationMs: z.number(),
  workers: z.number(),
  withWorkersMs: z.number(),
})
export type Estimate = z.infer<typeof estimateSchema>

/** Few enough that a change of agent or gates soon shows. */
const recentTasks = 50

/** Roughly how long so many tasks will take. Undefined until a task has landed. `asked` is what `--parallel` says. */
export function estimateOf(
  verdicts: readonly {mode: string; taskId: string; landed: boolean; durationMs: number}[],
  tasks: number,
  {workers: useful, longestChain}: Parallelism,
  asked = 1,
): Estimate | undefined {
  // A task's last verdict holds the time of its earlier ones. One that was set aside took its time too.
  const built = verdicts.filter(({mode, durationMs}) => mode === 'build' && durationMs > 0)
  const recent = [...new Map(built.map((verdict) => [verdict.taskId, verdict])).values()].slice(-recentTasks)
  if (tasks === 0 || !recent.some(({landed}) => landed)) return undefined
  const perTaskMs = Math.round(recent.reduce((sum, {durationMs}) => sum + durationMs, 0) / recent.length)
  const workers = Math.max(1, Math.min(useful, tasks, asked > 1 ? asked : useful))
  const rounds = Math.min(tasks, Math.max(longestChain.length, Math.ceil(tasks / workers)))
  return {basedOn: recent.length, perTaskMs, durationMs: tasks * perTaskMs, workers, withWorkersMs: rounds * perTaskMs}
}
