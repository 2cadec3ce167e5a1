import * as z from 'zod'
import {Problem} from '../model/problem'
import {oneLine, tail} from '../model/text'
import {childEnvironment} from '../system/child-environment'
import {parseRecord} from '../system/files'
import {apiArgs, isLoggedOut, plainOutput, repositorySchema, requireGh, viewRepositoryArgs} from '../system/gh'
import {type Ending, supervise} from '../system/supervise'

const issueSchema = z.object({
  number: z.int().positive(),
  title: z.string(),
  body: z.string().nullish(),
  html_url: z.url(),
  author_association: z.string().nullish(),
  pull_request: z.unknown().optional(),
})
export type Issue = z.infer<typeof issueSchema>

const patienceMs = 300_000

/** The open issues that have all of `labels`, in the repository that `gh` picks for `dir`. */
export async function openIssues(dir: string, labels: readonly string[]): Promise<Issue[]> {
  const repository = parseRecord((await gh(dir, [...viewRepositoryArgs])).join('\n'), repositorySchema)
  if (!repository) throw new Problem('`gh repo view` gave an unreadable answer.', 'Check that it works here.')
  const fields = ['state=open', 'per_page=100', ...(labels.length > 0 ? [`labels=${labels.join(',')}`] : [])]
  const request = [...apiArgs(repository, 'GET', 'issues'), ...fields.flatMap((field) => ['-f', field])]
  // As strings, the issues come one to a line, however gh is set up.
  const lines = await gh(dir, [...request, '--paginate', '--jq', '.[] | tojson'])
  const issues = lines.filter((line) => line.trim()).map(parseIssue)
  // GitHub lists pull requests as issues, and one that is opened meanwhile pushes another onto a second page.
  const byNumber = new Map(issues.filter((issue) => !issue.pull_request).map((issue) => [issue.number, issue]))
  return [...byNumber.values()].sort((one, other) => one.number - other.number)
}

async function gh(dir: string, args: string[]): Promise<string[]> {
  const output: Record<'stdout' | 'stderr', string[]> = {stdout: [], stderr: []}
  const ending = await supervise(
    {command: requireGh(), args, cwd: dir, env: {...childEnvironment(), ...plainOutput}},
    {timeoutMs: patienceMs, onLine: (line, stream) => output[stream].push(line)},
  )
  if (ending.how !== 'exited' || ending.exitCode !== 0) throw failure(ending, oneLine(output.stderr.join(' ')))
  return output.stdout
}

function parseIssue(line: string): Issue {
  const issue = parseRecord(line, issueSchema)
  if (issue) return issue
  throw new Problem(
    `\`gh\` printed something that is no issue: ${tail(oneLine(line), 200)}`,
    'Check that `gh issue list` works here.',
  )
}

function failure({how, exitCode, status}: Ending, said: string): Problem {
  if (isLoggedOut(exitCode, said)) {
    return new Problem('`gh` is not logged in.', 'Run `gh auth login`, then import again.')
  }
  const reason = how === 'timeout' ? 'it took too long' : tail(said, 500) || status
  return new Problem(`\`gh\` could not list the issues: ${reason}`, 'Check that `gh issue list` works here.')
}
