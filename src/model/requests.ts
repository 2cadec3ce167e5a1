import * as z from 'zod'
import {taskFieldsSchema} from './task-edit'

const text = z.string().trim().min(1).max(20_000)
const taskId = z.string()

/** What another terminal, a key or the phone may ask. */
export const requestSchema = z.discriminatedUnion('type', [
  z.object({type: z.literal('stop'), afterTask: z.boolean()}),
  z.object({type: z.enum(['pause', 'resume'])}),
  z.object({type: z.literal('hint'), text, taskId: taskId.optional()}),
  z.object({type: z.literal('clear-hints'), taskId: taskId.optional()}),
  z.object({type: z.literal('drop-decision'), id: z.string()}),
  z.object({
    type: z.literal('add'),
    text,
    spec: z.string().optional(),
    first: z.boolean().optional(),
    criteria: z.array(text).optional(),
  }),
  z.object({type: z.enum(['remove', 'retry', 'skip', 'done']), taskId}),
  z.object({type: z.literal('edit'), taskId, fields: taskFieldsSchema.partial()}),
  z.object({type: z.literal('move'), taskId, side: z.enum(['before', 'after']), anchorId: taskId}),
  z.object({
    type: z.literal('import'),
    spec: z.string(),
    specName: text,
    /** The work branch whose plan gets the tasks between runs. Without one, the checkout's does. */
    branch: z.string().optional(),
    tasks: z.array(z.object({id: taskId, title: text, description: z.string()})),
  }),
  z.object({type: z.literal('answer'), taskId, text}),
  z.object({type: z.literal('undo'), taskId}),
  z.object({type: z.literal('land'), taskId}),
  z.object({type: z.literal('redo'), taskId, text, fresh: z.boolean().optional()}),
])
export type Request = z.infer<typeof requestSchema>

/** The requests that concern the plan or the hints, and so need no run. */
export type PlanRequest = Exclude<Request, {type: 'stop' | 'pause' | 'resume'}>

export function isPlanRequest(request: Request): request is PlanRequest {
  return !['stop', 'pause', 'resume'].includes(request.type)
}

export type ReworkRequest = Extract<Request, {type: 'undo' | 'redo'}>

export function isReworkRequest(request: Request): request is ReworkRequest {
  return request.type === 'undo' || request.type === 'redo'
}

/** `taskId` is that of a task that was added or changed, and `commit` one that was made. */
export type Receipt = Pick<Reply, 'message' | 'taskId'> & {commit?: string}

/** Applies a request at once, or throws a Problem that says why not. */
export type Ask = (request: Request) => Receipt

export const replySchema = z.object({
  ok: z.boolean(),
  message: z.string(),
  taskId: z.string().optional(),
  nextStep: z.string().optional(),
})
export type Reply = z.infer<typeof replySchema>
