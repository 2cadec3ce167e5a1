import {type Context, Hono} from 'hono'
import * as z from 'zod'
import {diffOfTask, readTaskDiff} from '../api/diffs'
import {readReport} from '../api/report'
import {readReviewNotes, readTaskVersions, saveReviewNotes} from '../api/review-notes'
import {readRevision} from '../api/revision'
import {readStatus} from '../api/status'
import {steer} from '../api/steer'
import {readRework, readTaskDetails} from '../api/tasks'
import {Problem} from '../model/problem'
import type {Request} from '../model/requests'
import {taskNotesSchema} from '../model/review-notes'
import {printable} from '../model/text'
import type {Project} from '../project/locate'
import {overviewOf} from './overview'
import type {Done, Overview, PageRequest} from './page-data'
import {fileView, taskPage} from './task-page'

const taskId = z.string()
/** `steer` judges the text. */
const pageRequestSchema: z.ZodType<PageRequest> = z.discriminatedUnion('type', [
  z.object({type: z.enum(['retry', 'skip', 'undo']), taskId}),
  z.object({type: z.enum(['answer', 'hint']), taskId, text: z.string()}),
  z.object({type: z.literal('redo'), taskId, text: z.string(), fresh: z.boolean()}),
])

/** Ids and paths go in the query, because they may hold anything. */
export function dataRoutes(project: Project, runId: string | undefined): Hono {
  const overviewAt = (revision: string): Overview =>
    overviewOf(revision, {
      report: readReport(project, runId),
      status: readStatus(project),
      versions: readTaskVersions(project),
      rework: readRework(project),
    })
  // Read at once, so that a project with nothing to report is refused in the terminal.
  let overview = overviewAt(readRevision(project))
  return new Hono()
    .get('/overview', (context) => {
      const revision = readRevision(project)
      if (revision !== overview.revision) overview = overviewAt(revision)
      return context.json(revision === context.req.query('since') ? null : overview)
    })
    .get('/task', (context) => {
      const details = readTaskDetails(project, context.req.query('id') ?? '')
      const hasWork = details.commit !== null || details.parkedBranch !== null
      return context.json(taskPage(details, hasWork ? diffOfTask(project, details) : null))
    })
    .get('/file', (context) => {
      const {id = '', path} = context.req.query()
      const file = readTaskDiff(project, id).files.find((each) => each.path === path)
      if (!file) throw new Problem(`The task ${id} does not change ${path}.`, 'Reload the page.')
      return context.json(fileView(file))
    })
    .get('/notes', (context) => context.json(readReviewNotes(project)))
    .post('/notes', async (context) => {
      saveReviewNotes(project, await bodyOf(context, taskNotesSchema))
      return context.json(null)
    })
    .post('/requests', async (context) => context.json(await carryOut(await bodyOf(context, pageRequestSchema))))
}

async function bodyOf<Body>(context: Context, schema: z.ZodType<Body>): Promise<Body> {
  const parsed = schema.safeParse(await context.req.json().catch(() => undefined))
  if (parsed.success) return parsed.data
  throw new Problem(`The server cannot read this request.\n${z.prettifyError(parsed.error)}`, 'Reload the page.')
}

async function carryOut(request: Request): Promise<Done> {
  const warnings: string[] = []
  const {message} = await steer(request, (text) => warnings.push(printable(text)))
  return {message: printable(message), warnings}
}
