import {once} from 'node:events'
import {readFileSync} from 'node:fs'
import type {AddressInfo} from 'node:net'
import {join} from 'node:path'
import {type HttpBindings, serve} from '@hono/node-server'
import {Hono} from 'hono'
import {html} from 'hono/html'
import {secureHeaders} from 'hono/secure-headers'
import {readReport, reportAsHtml} from '../api/report'
import {asProblem, messageOf} from '../model/problem'
import {cli, printable} from '../model/text'
import type {Project} from '../project/locate'
import {Access, loopback} from './access'
import {dataRoutes} from './data-routes'
import type {Failure} from './page-data'

interface Served {
  address: string
  /** An address that works once, for the arguments of another program. */
  singleUseAddress(): string
}

const closed = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
const policies = {
  page: `${closed}; script-src 'self'; style-src 'self'; connect-src 'self'; require-trusted-types-for 'script'`,
  savedReport: `${closed}; style-src 'unsafe-inline'`,
}

/** Serves until the process ends. `assets` is the folder of the bundled page. */
export async function serveReport(project: Project, runId: string | undefined, assets: string): Promise<Served> {
  const access = new Access()
  const asset = (name: string): string => readFileSync(join(assets, name), 'utf8')
  const [script, style] = [asset('main.js'), asset('style.css')]
  const app = new Hono<{Bindings: HttpBindings}>()
    .use(secureHeaders({strictTransportSecurity: false, xFrameOptions: 'DENY'}), (context, next) => {
      context.header('Cache-Control', 'no-store')
      context.header('Content-Security-Policy', context.req.path === '/report' ? policies.savedReport : policies.page)
      return next()
    })
    .use(access.guard)
    .get('/', (context) => context.html(shell(access.token)))
    .get('/main.js', (context) => context.body(script, 200, {'Content-Type': 'text/javascript; charset=utf-8'}))
    .get('/style.css', (context) => context.body(style, 200, {'Content-Type': 'text/css; charset=utf-8'}))
    .get('/report', (context) => context.html(reportAsHtml(project, readReport(project, runId))))
    .route('/api', dataRoutes(project, runId))
    .onError((error, context) => context.json(failureOf(error), asProblem(error) ? 422 : 500))

  // What `steer` runs shares this process, and needs Node's own Request and Response.
  const server = serve({fetch: app.fetch, hostname: loopback, port: 0, overrideGlobalObjects: false})
  await once(server, 'listening')
  const origin = `http://${loopback}:${(server.address() as AddressInfo).port}`
  return {
    address: `${origin}/?token=${access.token}`,
    singleUseAddress: () => `${origin}/?ticket=${access.newTicket()}`,
  }
}

function failureOf(error: Error): Failure {
  const problem = asProblem(error)
  if (problem) return {message: printable(problem.message), nextStep: printable(problem.nextStep)}
  return {message: `This is a bug in ${cli}:`, nextStep: printable(error.stack ?? messageOf(error))}
}

function shell(token: string): ReturnType<typeof html> {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Report</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="style.css?token=${token}">
<script type="module" src="main.js?token=${token}"></script>
<body><noscript>This page needs JavaScript. <a href="report?token=${token}">The plain report</a> does not.</noscript></body>
</html>`
}
