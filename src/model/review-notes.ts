import * as z from 'zod'

const lineCommentSchema = z.object({
  path: z.string(),
  /** A removed line is numbered as in the old file. */
  side: z.enum(['old', 'new']),
  line: z.number().int(),
  /** The line as it read, because its number may have changed by the time that an agent looks. */
  code: z.string(),
  text: z.string(),
})
export type LineComment = z.infer<typeof lineCommentSchema>

/** What the user has noted about one task, and not sent yet. */
export const taskNotesSchema = z.object({
  taskId: z.string(),
  /** The version of the task that was read. Work that is built anew is unread again. */
  read: z.string().nullable(),
  message: z.string(),
  comments: z.array(lineCommentSchema),
})
export type TaskNotes = z.infer<typeof taskNotesSchema>
