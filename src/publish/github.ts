import * as z from 'zod'
import {nameOf, type PlacedTask, type Status, titleOf} from '../model/plan'
import {Problem} from '../model/problem'
import {cut, type Redact, redactDeep} from '../model/text'
import type {ExecContext} from '../sandbox/exec-context'
import {parseRecord} from '../system/files'
import {isLoggedOut, requireGh} from '../system/gh'
import {callTool, type Destination} from './remote'

const accountSchema = z.object({login: z.string()})
const repositorySchema = z.object({owner: accountSchema, defaultBranchRef: z.object({name: z.string()}).nullish()})
const pullsSchema = z.array(z.object({url: z.url(), body: z.string(), headRepositoryOwner: accountSchema.nullish()}))

/** The repository that the user's `gh` picks here. */
export class GitHub {
  private constructor(
    private readonly run: ExecContext,
    private readonly gh: string,
    private readonly owner: string,
    readonly defaultBranch: string | undefined,
  ) {}

  static async connect(run: ExecContext): Promise<GitHub> {
    const gh = requireGh()
    const {ok, exitCode, stdout, reason} = await callTool(run, gh, ['repo', 'view', '--json', 'owner,defaultBranchRef'])
    const repository = ok ? parseRecord(stdout, repositorySchema) : undefined
    if (repository) return new GitHub(run, gh, repository.owner.login, repository.defaultBranchRef?.name)
    if (isLoggedOut(exitCode, reason))
      throw new Problem('`gh` is not logged in.', 'Run `gh auth login`, then build again.')
    throw new Problem(
      `\`gh\` could not find this repository on GitHub: ${ok ? 'its answer was unreadable' : reason}`,
      'Check that `gh repo view` works here, or use --push in place of --pr.',
    )
  }

  /** Opens or updates the branch's pull request. There is no address while the branch has no commit of its own. */
  async propose(
    {branch, owner = this.owner}: Destination,
    {title, body}: PullRequestText,
  ): Promise<string | undefined> {
    const isOurs = (login: string | undefined): boolean => login?.toLowerCase() === owner.toLowerCase()
    const listed = await this.pr(['list', `--head=${branch}`, '--state=open', '--json=url,body,headRepositoryOwner'])
    const pulls = parseRecord(listed, pullsSchema)
    if (!pulls) throw new Error('`gh pr list` gave an unreadable answer')
    // Somebody's fork may have a branch of the same name.
    const open = pulls.find((pull) => isOurs(pull.headRepositoryOwner?.login))
    if (open) {
      const updated = withList(open.body, body)
      if (updated !== open.body) await this.pr(['edit', open.url, '--body-file=-'], updated)
      return open.url
    }
    const head = isOurs(this.owner) ? branch : `${owner}:${branch}`
    const args = ['pr', 'create', '--draft', `--head=${head}`, `--title=${title}`, '--body-file=-']
    const {ok, stdout, reason} = await callTool(this.run, this.gh, args, body)
    if (ok) return stdout.match(/^https?:\/\/\S+$/m)?.[0]
    if (reason.includes('No commits between')) return undefined
    throw new Error(reason)
  }

  private async pr(args: string[], stdin?: string): Promise<string> {
    const {ok, stdout, reason} = await callTool(this.run, this.gh, ['pr', ...args], stdin)
    if (!ok) throw new Error(reason)
    return stdout
  }
}

interface PullRequestText {
  title: string
  body: string
}

const opening = '<!-- ralph-wiggum: tasks -->'
const closing = '<!-- ralph-wiggum: end -->'
/** With titles of 100 characters, this stays within GitHub's 65,536. */
const mostTasks = 300
const verdicts: Record<Status, string> = {
  completed: 'done',
  skipped: 'skipped',
  blocked: 'blocked',
  failed: 'failed',
  pending: 'to do',
  in_progress: 'to do',
}

/** Titles and verdicts only: a reason may quote a gate or an agent, and a pull request may be public. */
export function pullRequestText(placed: readonly PlacedTask[], redact: Redact): PullRequestText {
  const names = new Set(placed.map(({spec}) => nameOf({...spec, name: spec.name && redact(spec.name)})))
  const lines = placed.slice(0, mostTasks).map(({task}) => {
    const title = asText(titleOf(redactDeep(task, redact)))
    return `- [${task.status === 'completed' ? 'x' : ' '}] ${title}: ${verdicts[task.status]}`
  })
  if (placed.length > mostTasks) lines.push(`- and ${placed.length - mostTasks} more`)
  return {
    title: cut([...names].join(', ') || 'Build the plan', 200),
    body: [opening, '', ...lines, '', closing].join('\n'),
  }
}

/** Replaces our list, and keeps what people wrote around it. */
function withList(present: string, list: string): string {
  const lines = present.split(/\r?\n/)
  const start = lines.indexOf(opening)
  const end = lines.indexOf(closing, start)
  if (start === -1 || end === -1) return `${present.trimEnd()}\n\n${list}`.trimStart()
  return lines.toSpliced(start, end - start + 1, list).join('\n')
}

/** In a code span, a title mentions nobody, closes no issue and loads no image. */
function asText(title: string): string {
  return `\`${title.replaceAll('`', "'")}\``
}
