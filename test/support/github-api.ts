import {once} from 'node:events'
import {createServer} from 'node:http'
import {text} from 'node:stream/consumers'
import {execaSync} from 'execa'

export const token = 'dummy-token'
type Answer = [status: number, body: unknown, headers?: object]

const notFound: Answer = [404, {message: 'Not Found'}]
const invalid = (error: object): Answer => [
  422,
  {message: 'Validation Failed', errors: [{resource: 'PullRequest', ...error}]},
]

/**
 * GitHub's API for the repository me/shop, whose branches are those of a bare repository. A test reads and changes the
 * fields. To teach it a request, add a line to `rest` or `graphql`. Any other request ends up in `unknown`.
 */
export class GitHubApi {
  issues = []
  pulls = []
  /** The accounts that have the branches: `me`, and the owner of any fork. */
  owners = ['me']
  /** Of every pull request. See `addThread`. */
  threads = []
  /** Each has the `head_sha` of its commit, and may have `annotations` and the `log` of a job. */
  checkRuns = []
  /** Each has the `sha` of its commit. */
  statuses = []
  requests = []
  unknown = []

  /** By method and path. A part such as `:number` is a parameter, as are the query's and the body's fields. */
  rest: Record<string, (parameters, url: URL) => Answer> = {
    'GET /repos/me/shop/issues': ({state, labels}, url) => {
      const wanted = labels?.split(',') ?? []
      const hasLabels = (issue) => wanted.every((label) => issue.labels.some(({name}) => name === label))
      const issues = this.issues.filter((issue) => issue.state === state && hasLabels(issue))
      return page(issues, url)
    },
    'GET /repos/me/shop/pulls': ({state, head}, url) => {
      const pulls = this.pulls.filter((pull) => pull.state === state && (!head || pull.head.label === head))
      return page(pulls, url)
    },
    'GET /repos/me/shop/pulls/:number': ({number}) =>
      this.pulls[number - 1] ? [200, this.pulls[number - 1]] : notFound,
    'POST /repos/me/shop/pulls/:number/comments/:id/replies': ({number, id, body}) => {
      const thread = this.threads.find(({pull, comments}) => pull === +number && comments[0].fullDatabaseId === id)
      return thread ? [201, {id: +this.addComment(thread, {body, viewerDidAuthor: true}).fullDatabaseId}] : notFound
    },
    'GET /repos/me/shop/commits/:sha/check-runs': ({sha}, url) => {
      const runs = this.checkRuns.filter(({head_sha}) => head_sha === sha)
      const [status, check_runs, headers] = page(runs, url)
      return [status, {total_count: runs.length, check_runs}, headers]
    },
    'GET /repos/me/shop/commits/:sha/status': ({sha}, url) => {
      const all = this.statuses.filter((each) => each.sha === sha)
      const [status, statuses, headers] = page(all, url)
      return [status, {sha, total_count: all.length, statuses}, headers]
    },
    'GET /repos/me/shop/check-runs/:id/annotations': ({id}, url) => page(this.checkRuns[id - 1].annotations, url),
    'GET /repos/me/shop/actions/jobs/:id/logs': ({id}, url) =>
      this.checkRuns[id - 1].log ? [302, '', {location: `${url.origin}/stored-logs/${id}`}] : [410, {message: 'Gone'}],
    'GET /stored-logs/:id': ({id}) => [200, this.checkRuns[id - 1].log, {'content-type': 'text/plain'}],
    'POST /repos/me/shop/pulls': (fields) => this.#openPull(fields),
    'PATCH /repos/me/shop/pulls/:number': ({number, ...fields}) => [200, Object.assign(this.pulls[number - 1], fields)],
  }

  /** By the operation's name. Each returns the answer's `data`. */
  graphql: Record<string, (variables) => object> = {
    RepositoryInfo: () => ({
      repository: {name: 'shop', owner: {login: 'me'}, url: this.url, defaultBranchRef: {name: 'main'}},
    }),
    ReviewThreads: ({number, after}) => {
      const threads = this.threads
        .filter(({pull}) => pull === number)
        .map((thread) => ({
          ...thread,
          opening: {nodes: thread.comments.slice(0, 1)},
          comments: connection(thread.comments),
        }))
      return {repository: {pullRequest: {reviewThreads: connection(threads, after)}}}
    },
    ThreadComments: ({id, after}) => ({
      node: {comments: connection(this.threads.find((thread) => thread.id === id).comments, after)},
    }),
  }

  constructor(
    readonly host: string,
    private readonly gitDir: string,
  ) {}

  get url() {
    return `https://${this.host}/me/shop`
  }

  addPull({head, base = 'main', ...fields}) {
    const number = this.pulls.length + 1
    const [login, ref] = head.includes(':') ? head.split(':') : ['me', head]
    const sha = this.#git('rev-parse', '--verify', '--quiet', `refs/heads/${ref}`) || '0'.repeat(40)
    const refs = {head: {label: `${login}:${ref}`, ref, sha, user: {login}}, base: {ref: base}}
    this.pulls.push({number, html_url: `${this.url}/pull/${number}`, state: 'open', body: null, ...refs, ...fields})
    return this.pulls.at(-1)
  }

  addThread(comments: object[], fields = {}) {
    const place = {path: 'cart.js', line: 3, startLine: null, originalLine: 3, originalStartLine: null}
    const id = `PRRT_${this.threads.length + 1}`
    const thread = {id, pull: 1, isResolved: false, isOutdated: false, ...place, comments: [], ...fields}
    this.threads.push(thread)
    for (const comment of comments) this.addComment(thread, comment)
    return thread
  }

  addComment(thread, fields: object) {
    const id = 3_000_000_000 + this.threads.flatMap(({comments}) => comments).length
    thread.comments.push({
      fullDatabaseId: String(id),
      url: `${this.url}/pull/${thread.pull}#discussion_r${id}`,
      diffHunk: '@@ -1,2 +1,3 @@\n+const total = 0',
      state: 'SUBMITTED',
      author: {login: 'me'},
      authorAssociation: 'OWNER',
      viewerDidAuthor: false,
      ...fields,
    })
    return thread.comments.at(-1)
  }

  addCheckRun({annotations = [], output = {}, ...fields}) {
    const id = this.checkRuns.length + 1
    this.checkRuns.push({
      id,
      head_sha: this.pulls[0].head.sha,
      conclusion: 'failure',
      html_url: `${this.url}/runs/${id}`,
      app: {slug: 'github-actions'},
      output: {title: null, summary: null, text: null, annotations_count: annotations.length, ...output},
      annotations,
      ...fields,
    })
  }

  async listen(socket: string) {
    const server = createServer(async (request, response) => {
      const url = new URL(request.url, `https://${request.headers.host}`)
      const sent = JSON.parse((await text(request)) || '{}')
      const isKnown = request.headers.authorization === `token ${token}`
      const [status, body, headers] = isKnown
        ? this.#answer(request.method, url, sent)
        : [401, {message: 'Bad credentials'}]
      response.writeHead(status, {'content-type': 'application/json; charset=utf-8', ...headers})
      response.end(typeof body === 'string' ? body : JSON.stringify(body))
    })
    await once(server.listen(socket), 'listening')
    return server
  }

  #answer(method: string, url: URL, sent): Answer {
    const path = url.pathname.replace(/^\/api(\/v3)?/, '')
    const operation = sent.query?.match(/(?:query|mutation)\s+(\w+)/)?.[1]
    this.requests.push({method, host: url.host, path, operation, sent})
    if (url.host === (this.host === 'github.com' ? 'api.github.com' : this.host)) {
      if (this.graphql[operation]) return [200, {data: this.graphql[operation](sent.variables)}]
      for (const [route, handle] of Object.entries(this.rest)) {
        const match = `${method} ${path}`.match(`^${route.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`)
        if (match) return handle({...Object.fromEntries(url.searchParams), ...sent, ...match.groups}, url)
      }
    }
    this.unknown.push(`${method} ${url} ${sent.query ?? ''}`)
    return notFound
  }

  #git(...args: string[]) {
    return execaSync('git', ['--git-dir', this.gitDir, ...args], {reject: false}).stdout
  }

  #openPull({head, base, ...fields}): Answer {
    const [owner, branch] = head.includes(':') ? head.split(':') : ['me', head]
    const exists = (name) => this.#git('show-ref', '--verify', `refs/heads/${name}`) !== ''
    if (!exists(base)) return invalid({field: 'base', code: 'invalid'})
    if (!exists(branch) || !this.owners.includes(owner)) return invalid({field: 'head', code: 'invalid'})
    if (!this.#git('rev-list', `refs/heads/${base}..refs/heads/${branch}`))
      return invalid({code: 'custom', message: `No commits between ${base} and ${branch}`})
    return [201, this.addPull({head, base, ...fields})]
  }
}

/** Far shorter than GitHub's, so that a few entries fill several. */
const pageSize = 2

function page(entries: object[], url: URL): Answer {
  const number = Number(url.searchParams.get('page') ?? 1)
  url.searchParams.set('page', String(number + 1))
  const headers = entries.length > number * pageSize ? {link: `<${url}>; rel="next"`} : {}
  return [200, entries.slice((number - 1) * pageSize, number * pageSize), headers]
}

/** A page as GraphQL gives it. */
function connection(entries: object[], after?: string) {
  const end = Number(after ?? 0) + pageSize
  return {pageInfo: {hasNextPage: end < entries.length, endCursor: `${end}`}, nodes: entries.slice(end - pageSize, end)}
}
