import {request} from 'node:http'
import {text} from 'node:stream/consumers'
import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'
import {serve} from '../../support/served'

/** `fetch` would not send a Host of our choosing. */
function call(url: string, {body, headers}: {body?: unknown; headers?: object} = {}) {
  return new Promise((resolve, reject) => {
    request(url, {method: body === undefined ? 'GET' : 'POST', headers}, async (response) =>
      resolve({status: response.statusCode, headers: response.headers, text: await text(response)}),
    )
      .on('error', reject)
      .end(typeof body === 'string' ? body : JSON.stringify(body))
  })
}

async function afterNight(config = {}) {
  const project = plannedProject(['a', 'b'], config)
  await project.cli('build --task a')
  return project
}

const everyFile = 'find .. -type f ! -path "../tmp/*" -exec cksum {} + | sort'

test('only a request with the token, our host and our origin is served, and a GET changes nothing', async () => {
  const project = await afterNight()
  const {origin, token} = await serve(project)
  const before = project.sh(everyFile)
  const body = {type: 'skip', taskId: 'b'}
  const paths = ['/', '/main.js', '/style.css', '/report', '/api/overview', '/api/task', '/api/file', '/api/notes']
  for (const path of paths) {
    const url = `${origin}${path}?id=a&path=a.txt`
    const served = await call(`${url}&token=${token}`)
    expect(served.status, `${path} ${served.text}`).toBe(200)
    expect(served.headers['content-security-policy']).toMatch(/^default-src 'none'/)
    for (const wrong of ['', '&token=', '&token=wrong', '&ticket=']) expect((await call(url + wrong)).status).toBe(403)
  }
  const requests = `${origin}/api/requests?token=${token}`
  const foreign = [{host: 'example.com'}, {origin: 'http://example.com'}, {origin: 'null'}, {origin: `${origin}0`}]
  for (const headers of foreign) {
    expect((await call(`${origin}/?token=${token}`, {headers})).status).toBe(403)
    expect((await call(requests, {body, headers})).status).toBe(403)
  }
  expect((await call(`${origin}/api/requests`, {body})).status).toBe(403)
  expect((await call(`${requests}&type=skip&taskId=b`)).status).toBe(404)
  expect(project.sh(everyFile)).toBe(before)

  for (const bad of ['{', {type: 'done', taskId: 'b'}, {type: 'skip', taskId: 'nobody'}])
    expect((await call(requests, {body: bad})).status).toBe(422)
  expect(project.statuses()).toEqual(['completed', 'pending'])
  expect((await call(requests, {body, headers: {origin}})).status).toBe(200)
  expect(project.statuses()).toEqual(['completed', 'skipped'])
})

test('stdout has only the address, and the token reaches no file, gate or opener', async () => {
  const project = await afterNight({qualityGates: ['env > "$STAND_IN/gate-env"']})
  const opener =
    '#!/bin/sh\nenv > "$STAND_IN/opener-env"\necho "$1" > "$STAND_IN/o"\nmv "$STAND_IN/o" "$STAND_IN/opened"\n'
  project.write('../bin/wslview', opener, 0o755).sh('rm ../gate-env')
  const {server, address, origin, token} = await serve(project, '--open')
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/)

  await project.waitFor('../opened')
  const opened = project.read('../opened').trim()
  expect(new URL((await call(opened)).headers.location, origin).href).toBe(address)
  expect((await call(opened)).status).toBe(403)

  const undone = await call(`${origin}/api/requests?token=${token}`, {body: {type: 'undo', taskId: 'a'}})
  expect(undone.status, undone.text).toBe(200)
  expect(project.has('../gate-env')).toBe(true)
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.sh(`grep -rlF -e '${token}' .. || true`)).toBe('')
  server.kill('SIGINT')
  expect(await server).toMatchObject({stdout: address, stderr: ''})
})

test('after a --worktree run, one server takes two tasks back at once and redoes a third, on that branch', async () => {
  const project = plannedProject(['a', 'b', 'c'].map((id) => ({id, dependsOn: []})))
  await project.cli('build --worktree')
  const head = project.git('rev-parse', 'HEAD')
  const {origin, token} = await serve(project)
  const ask = (body: object) => call(`${origin}/api/requests?token=${token}`, {body})
  const answers = [
    ...(await Promise.all([
      ask({type: 'undo', taskId: 'a'}),
      ask({type: 'redo', taskId: 'b', text: 'Anew', fresh: true}),
    ])),
    await ask({type: 'redo', taskId: 'c', text: 'More', fresh: false}),
  ]
  for (const answer of answers) expect(answer.status, answer.text).toBe(200)
  const {tasks, headline} = JSON.parse((await call(`${origin}/api/overview?token=${token}`)).text)
  expect(Object.fromEntries(tasks.map(({id, label}) => [id, label]))).toEqual({
    a: 'Undone',
    b: 'Pending, sent back',
    c: 'Done, sent back',
    'c-redo-1': 'Pending',
  })
  expect(headline).toMatch(/^2 tasks done, 1 undone/)
  expect(project.git('rev-parse', 'HEAD')).toBe(head)
})

test('with nothing to report, it says so and serves nothing', async () => {
  const {exitCode, stdout, stderr} = await plannedProject().cli('report --serve')
  expect({exitCode, stdout}).toEqual({exitCode: 2, stdout: ''})
  expect(stderr).toContain('There is no run to report on yet.')
})
