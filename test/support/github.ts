import {existsSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect, onTestFinished, test} from 'vitest'
import {stringify} from 'yaml'
import {GitHubApi, token} from './github-api'
import type {Scratch} from './scratch'

const systemGh = '/usr/bin/gh'
const newGh = process.env.RALPH_TEST_NEW_GH
// .ci/run installs both, so CI never skips these.
const isCi = process.env.CI === 'true'

/** For a test that needs `gh`, of whichever release. */
export const withGh = test.runIf(isCi || existsSync(systemGh))

/** For what differs between releases: the test runs with the system's `gh`, and again with a new one. */
export function withEachGh(name: string, body: (gh: string) => Promise<void>) {
  withGh(`${name} (the system's gh)`, () => body(systemGh))
  test.runIf(isCi || newGh)(`${name} (a new gh)`, () => body(newGh ?? expect.fail('RALPH_TEST_NEW_GH is not set')))
}

/** Gives the project a bare remote at ../remote.git. */
export function withRemote(project: Scratch) {
  project.sh(
    'git init -q --bare -b main ../remote.git && git remote add origin ../remote.git && git push -q origin main',
  )
  return project
}

/**
 * Makes the project a clone of me/shop on `host`. The real `gh` sends every request, for any host, to the mock's
 * socket. Git reaches ../remote.git under any SSH address.
 */
export async function onGitHub(project: Scratch, {gh = systemGh, host = 'github.com'} = {}) {
  const remote = join(project.root, 'remote.git')
  const socket = join(project.root, 'github.sock')
  const login = {user: 'me', oauth_token: token, users: {me: {oauth_token: token}}}
  withRemote(project)
    .write('../home/.config/gh/config.yml', stringify({version: '1', http_unix_socket: socket}))
    .write(
      '../home/.config/gh/hosts.yml',
      stringify({'github.com': login, [host]: login}, {aliasDuplicateObjects: false}),
    )
    .write('../bin/local-ssh', `#!/bin/sh\nexec "\${2%% *}" '${remote}'\n`, 0o755)
    .git('remote', 'set-url', 'origin', `git@${host}:me/shop.git`)
  // In the config too, since a scheduled build has few of the variables.
  project.git('config', 'core.sshCommand', join(project.bin, 'local-ssh'))
  project.git('config', 'ssh.variant', 'simple')
  symlinkSync(gh, join(project.bin, 'gh'))
  Object.assign(project.env, {
    GIT_SSH_COMMAND: 'local-ssh',
    GIT_SSH_VARIANT: 'simple',
    GH_NO_UPDATE_NOTIFIER: '1',
    GH_TELEMETRY: 'false',
    DO_NOT_TRACK: '1',
  })

  const api = new GitHubApi(host, remote)
  const server = await api.listen(socket)
  onTestFinished(() => {
    server.close()
    expect(api.unknown, 'requests that the mock does not know').toEqual([])
  })
  return api
}
