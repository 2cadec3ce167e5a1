import {parse} from 'jsonc-parser'
import * as z from 'zod'
import {type Spec, statusOfSpec} from './plan'
import {cut, oneLine} from './text'

/** How the example in an auditor's prompt begins. */
export const auditShape = '{"criteria": [{"criterion": "…"'

const mostRounds = 2
const mostCriteria = 100
const line = (length: number): z.ZodType<string, string> =>
  z
    .string()
    .trim()
    .min(1)
    .transform((text) => cut(oneLine(text), length))

export const judgementSchema = z.object({
  criterion: z.string(),
  verdict: z.enum(['met', 'missing', 'unclear']),
  evidence: z.string(),
})

const answerSchema = z.object({
  criteria: z
    .array(
      z.object({
        criterion: line(500),
        verdict: z.string().trim().toLowerCase().pipe(judgementSchema.shape.verdict),
        evidence: line(1000),
        task: z.string().nullish(),
      }),
    )
    .min(1)
    .max(mostCriteria),
})
export type AuditAnswer = z.infer<typeof answerSchema>['criteria']

/** The plan's criteria, unless the spec's text has its own: those are the user's words, of which the plan has a summary. */
export function listedCriteria(spec: Spec, specText = ''): string[] {
  return /^[^\p{L}\n]*acceptance criteria[^\p{L}\n]*$/imu.test(specText) ? [] : (spec.acceptanceCriteria ?? [])
}

/** Where the last audit in a text begins. */
export function startOfAudit(text: string): number | undefined {
  return [...text.matchAll(/\{\s*"criteria"/g)].at(-1)?.index
}

/** The judgements in an auditor's final message, or what is wrong with it in words for the next auditor. */
export function readAudit(message: string, listed: readonly string[]): AuditAnswer | string {
  const start = startOfAudit(message)
  if (start === undefined) return 'It holds no {"criteria": […]}.'
  // This parser stops at the end of the first value, and minds no trailing comma.
  const answer = answerSchema.safeParse(parse(message.slice(start)))
  if (!answer.success) return z.prettifyError(answer.error)
  const {criteria} = answer.data
  const expected = Math.min(listed.length, mostCriteria)
  return criteria.length < expected ? `It judges ${criteria.length} of the ${expected} criteria.` : criteria
}

/** Finished, with work that no audit has seen, and with a round left. */
export function awaitsAudit(spec: Spec): boolean {
  const {rounds = 0, tasks = 0} = spec.audited ?? {}
  const isBuilt =
    statusOfSpec(spec) === 'completed' &&
    spec.tasks.slice(tasks).some(({status, syncOf}) => status === 'completed' && !syncOf)
  return isBuilt && rounds < mostRounds
}
