import * as z from 'zod'
import {messageOf, Problem} from '../model/problem'
import {cut, printable, tail} from '../model/text'
import type {GitHubReader} from './github-reader'

export interface FailedCheck {
  name: string
  url?: string
  /** Asked for only if the check becomes a task, since a log may be large. */
  readOutput(): Promise<string>
}

const text = z.string().nullish()
const runSchema = z.object({
  id: z.int(),
  name: z.string(),
  conclusion: text,
  html_url: text,
  app: z.object({slug: text}).nullish(),
  output: z.object({title: text, summary: text, text, annotations_count: z.int()}),
})
type CheckRun = z.infer<typeof runSchema>
const statusSchema = z.object({context: z.string(), state: z.string(), description: text, target_url: text})
const annotationSchema = z.object({path: z.string(), start_line: z.int(), annotation_level: text, message: text})

/** A check that was cancelled, or waits for approval, says nothing about the code. */
const failures = ['failure', 'timed_out', 'startup_failure', 'error']
const longest = {summary: 2000, annotations: 3000, log: 6000}

/** One for each name: a workflow often runs twice on a commit, for the push and for the pull request. */
export async function failedChecks(github: GitHubReader, commit: string): Promise<FailedCheck[]> {
  const runs = await github.list(`commits/${commit}/check-runs`, runSchema, {key: 'check_runs'})
  const statuses = await github.list(`commits/${commit}/status`, statusSchema, {key: 'statuses'})
  const checks: FailedCheck[] = [
    ...runs
      .filter(({conclusion}) => failures.includes(conclusion ?? ''))
      .map((run) => ({name: run.name, url: run.html_url ?? undefined, readOutput: () => outputOf(github, run)})),
    ...statuses
      .filter(({state}) => failures.includes(state))
      .map(({context, description, target_url}) => ({
        name: context,
        url: target_url ?? undefined,
        readOutput: async () => cut(description ?? '', longest.summary),
      })),
  ]
  return checks.filter((check) => check === checks.find(({name}) => name === check.name))
}

async function outputOf(github: GitHubReader, {id, app, conclusion, output}: CheckRun): Promise<string> {
  const annotations =
    output.annotations_count > 0 ? await github.list(`check-runs/${id}/annotations`, annotationSchema) : []
  const faults = annotations
    .filter(({annotation_level}) => annotation_level === 'failure')
    .map(({path, start_line, message}) => `${path}:${start_line}: ${message ?? ''}`)
  const parts = [
    conclusion === 'timed_out' && 'It timed out.',
    cut([output.title, output.summary, output.text].filter(Boolean).join('\n'), longest.summary),
    cut(faults.join('\n'), longest.annotations),
    // A job of GitHub Actions has the id of its check run.
    app?.slug === 'github-actions' && (await jobLog(github, id)),
  ]
  return parts.filter(Boolean).join('\n\n')
}

/** A log expires, and needs a permission of its own. The task is still worth having without it. */
async function jobLog(github: GitHubReader, id: number): Promise<string> {
  const path = `actions/jobs/${id}/logs`
  try {
    // A new gh refuses a coloured log without this flag, and an old one refuses the flag.
    return failingPart(await github.lines(path, '--allow-escape-sequences').catch(() => github.lines(path)))
  } catch (error) {
    if (!(error instanceof Problem)) throw error
    return `The log is missing. ${messageOf(error)}`
  }
}

/** The end of the first step that failed. The log's own end is only the clean-up. */
function failingPart(log: readonly string[]): string {
  const lines = log.map((line) => line.replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/, ''))
  const error = lines.findIndex((line) => line.startsWith('##[error]'))
  const isStep = (line: string): boolean => /^(##\[group\]Run |Post job cleanup\.)/.test(line)
  const start = lines.findLastIndex((line, index) => index < error && isStep(line))
  const end = lines.findIndex((line, index) => index > error && isStep(line))
  const step = error === -1 ? lines : lines.slice(Math.max(start, 0), end === -1 ? undefined : end)
  const [command = '', ...printed] = step.map(printable)
  return `${cut(command.replace('##[group]', ''), 200)}\n${tail(printed.join('\n').trim(), longest.log)}`
}
