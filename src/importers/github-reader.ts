import type * as z from 'zod'
import {Problem} from '../model/problem'
import {oneLine, tail} from '../model/text'
import type {ExecContext} from '../sandbox/exec-context'
import {childEnvironment} from '../system/child-environment'
import {parseRecord} from '../system/files'
import {
  apiArgs,
  type GitHubRepository,
  graphqlArgs,
  isLoggedOut,
  plainOutput,
  repositorySchema,
  requireGh,
  viewRepositoryArgs,
} from '../system/gh'
import type {AskGraphql} from '../system/review-threads'
import {supervise} from '../system/supervise'

/** What an import is after, in the words of its errors. */
export interface Purpose {
  /** Completes "`gh` could not". */
  action: string
  /** Completes "something that is no". */
  entry: string
  nextStep: string
  /** A run's, so that stopping it ends `gh`. */
  limits?: ExecContext['processLimits']
}

const patienceMs = 300_000

/** Reads from the repository that `gh` picks for a folder. */
export class GitHubReader {
  private constructor(
    private readonly dir: string,
    private readonly purpose: Purpose,
    readonly repository: GitHubRepository,
  ) {}

  static async connect(dir: string, purpose: Purpose): Promise<GitHubReader> {
    const repository = parseRecord((await gh(dir, purpose, [...viewRepositoryArgs])).join('\n'), repositorySchema)
    if (!repository) throw new Problem('`gh repo view` gave an unreadable answer.', 'Check that it works here.')
    return new GitHubReader(dir, purpose, repository)
  }

  /** `path` starts below the repository's own. */
  lines(path: string, ...flags: string[]): Promise<string[]> {
    return gh(this.dir, this.purpose, [...apiArgs(this.repository, 'GET', path), ...flags])
  }

  async one<Answer>(path: string, schema: z.ZodType<Answer>): Promise<Answer> {
    return this.parse((await this.lines(path)).join('\n'), schema)
  }

  /** The entries of every page. `key` names the list in an answer that is no list itself. */
  async list<Entry>(
    path: string,
    schema: z.ZodType<Entry>,
    {key = '', query = {}}: {key?: string; query?: Record<string, string>} = {},
  ): Promise<Entry[]> {
    const fields = Object.entries({...query, per_page: 100}).flatMap(([name, value]) => ['-f', `${name}=${value}`])
    // As strings, the entries come one to a line, however gh is set up.
    const lines = await this.lines(path, ...fields, '--paginate', '--jq', `.${key}[] | tojson`)
    return lines.filter((line) => line.trim()).map((line) => this.parse(line, schema))
  }

  readonly graphql: AskGraphql = async (body, schema) => {
    const lines = await gh(this.dir, this.purpose, graphqlArgs(this.repository), JSON.stringify(body))
    return this.parse(lines.join('\n'), schema)
  }

  private parse<Answer>(text: string, schema: z.ZodType<Answer>): Answer {
    const answer = parseRecord(text, schema)
    if (answer !== undefined) return answer
    const {entry, nextStep} = this.purpose
    throw new Problem(`\`gh\` printed something that is no ${entry}: ${tail(oneLine(text), 200)}`, nextStep)
  }
}

async function gh(dir: string, {action, nextStep, limits}: Purpose, args: string[], stdin?: string): Promise<string[]> {
  const output: Record<'stdout' | 'stderr', string[]> = {stdout: [], stderr: []}
  const {how, exitCode, status} = await supervise(
    {command: requireGh(), args, stdin, cwd: dir, env: {...childEnvironment(), ...plainOutput}},
    {...limits, timeoutMs: patienceMs, onLine: (line, stream) => output[stream].push(line)},
  )
  if (how === 'exited' && exitCode === 0) return output.stdout
  const said = oneLine(output.stderr.join(' '))
  if (isLoggedOut(exitCode, said))
    throw new Problem('`gh` is not logged in.', 'Run `gh auth login`, then import again.')
  const reason = how === 'timeout' ? 'it took too long' : tail(said, 500) || status
  throw new Problem(`\`gh\` could not ${action}: ${reason}`, nextStep)
}
