import * as z from 'zod'

/** What another terminal may ask of a run. */
export const requestSchema = z.discriminatedUnion('type', [z.object({type: z.literal('stop'), afterTask: z.boolean()})])
export type Request = z.infer<typeof requestSchema>

export const replySchema = z.object({ok: z.boolean(), message: z.string(), nextStep: z.string().optional()})
export type Reply = z.infer<typeof replySchema>
