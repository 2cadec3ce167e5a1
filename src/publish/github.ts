import * as z from 'zod'
import {Problem} from '../model/problem'
import {oneLine} from '../model/text'
import type {ExecContext} from '../sandbox/exec-context'
import {parseRecord} from '../system/files'
import {
  apiArgs,
  type GitHubRepository,
  graphqlArgs,
  isLoggedOut,
  repositorySchema,
  requireGh,
  viewRepositoryArgs,
} from '../system/gh'
import type {AskGraphql} from '../system/review-threads'
import {callTool} from './remote'

const faultSchema = z.object({field: z.string().optional(), message: z.string().optional()})
const refusalSchema = z.object({errors: z.array(faultSchema)})
type Fault = z.infer<typeof faultSchema>

/** GitHub gave no answer, so it may give one later. */
export class Unreachable extends Problem {}

const isOutage = /error connecting to|\b(Post|Get) "http|HTTP 5\d\d|took too long/

/** A request that failed, with what GitHub found wrong in it. */
export class GitHubError extends Error {
  constructor(
    message: string,
    readonly faults: readonly Fault[],
  ) {
    super(message)
  }
}

/**
 * The repository that the user's `gh` picks here. Requests go through `gh api`, which is the same in every release:
 * an old `gh pr edit` asks for fields that GitHub has removed.
 */
export class GitHub {
  private constructor(
    private readonly run: ExecContext,
    private readonly gh: string,
    readonly repository: GitHubRepository,
  ) {}

  static async connect(run: ExecContext): Promise<GitHub> {
    const gh = requireGh()
    const {ok, exitCode, stdout, reason} = await callTool(run, gh, [...viewRepositoryArgs])
    const repository = ok ? parseRecord(stdout, repositorySchema) : undefined
    if (repository) return new GitHub(run, gh, repository)
    if (isLoggedOut(exitCode, reason))
      throw new Problem('`gh` is not logged in.', 'Run `gh auth login`, then build again.')
    throw new (isOutage.test(reason) ? Unreachable : Problem)(
      `\`gh\` could not find this repository on GitHub: ${ok ? 'its answer was unreadable' : reason}`,
      'Check that `gh repo view` works here, or use --push in place of --pr.',
    )
  }

  /** `path` starts below the repository's own. */
  async request<Answer>(
    method: 'GET' | 'POST' | 'PATCH',
    path: string,
    schema: z.ZodType<Answer>,
    body?: object,
  ): Promise<Answer> {
    return this.send([...apiArgs(this.repository, method, path), ...(body ? ['--input', '-'] : [])], schema, body)
  }

  readonly graphql: AskGraphql = (body, schema) => this.send(graphqlArgs(this.repository), schema, body)

  private async send<Answer>(args: string[], schema: z.ZodType<Answer>, body?: object): Promise<Answer> {
    const {ok, stdout, reason} = await callTool(this.run, this.gh, args, body && JSON.stringify(body))
    if (!ok) {
      const faults = parseRecord(stdout, refusalSchema)?.errors ?? []
      const details = faults.flatMap(({message}) => (message && !reason.includes(message) ? [message] : []))
      throw new GitHubError(oneLine(this.run.redact([reason, ...details].join(': '))), faults)
    }
    const answer = parseRecord(stdout, schema)
    if (answer === undefined) throw new Error("GitHub's answer was unreadable")
    return answer
  }
}
