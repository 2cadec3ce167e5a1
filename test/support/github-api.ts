import {once} from 'node:events'
import {createServer} from 'node:http'
import {text} from 'node:stream/consumers'
import {execaSync} from 'execa'

export const token = 'dummy-token'
type Answer = [status: number, body: unknown, headers?: object]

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
    'POST /repos/me/shop/pulls': (fields) => this.#openPull(fields),
    'PATCH /repos/me/shop/pulls/:number': ({number, ...fields}) => [200, Object.assign(this.pulls[number - 1], fields)],
  }

  /** By the operation's name. Each returns the answer's `data`. */
  graphql: Record<string, (variables) => object> = {
    RepositoryInfo: () => ({
      repository: {name: 'shop', owner: {login: 'me'}, url: this.url, defaultBranchRef: {name: 'main'}},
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
    const refs = {head: {label: `${login}:${ref}`, ref, user: {login}}, base: {ref: base}}
    this.pulls.push({number, html_url: `${this.url}/pull/${number}`, state: 'open', body: null, ...refs, ...fields})
    return this.pulls.at(-1)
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
      response.end(JSON.stringify(body))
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
    return [404, {message: 'Not Found'}]
  }

  #openPull({head, base, ...fields}): Answer {
    const [owner, branch] = head.includes(':') ? head.split(':') : ['me', head]
    const git = (...args) => execaSync('git', ['--git-dir', this.gitDir, ...args], {reject: false}).stdout
    const exists = (name) => git('show-ref', '--verify', `refs/heads/${name}`) !== ''
    if (!exists(base)) return invalid({field: 'base', code: 'invalid'})
    if (!exists(branch) || !this.owners.includes(owner)) return invalid({field: 'head', code: 'invalid'})
    if (!git('rev-list', `refs/heads/${base}..refs/heads/${branch}`))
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
