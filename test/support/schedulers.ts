import {existsSync, mkdirSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {execa} from 'execa'
import {inject, onTestFinished, type TestContext} from 'vitest'
import {checkout} from '../../scripts/bundle.js'
import {needBwrap} from './bwrap'
import type {Scratch} from './scratch'

export const oddWords = ['a b', '50%', '%h', '$HOME', `it's "so"`, 'a\\b\\\\c\\%', 'shöp', '<a&b>', '#;', '`id`']

function need({skip}: TestContext, isThere: boolean, what: string) {
  if (isThere) return
  if (process.env.CI === 'true') throw new Error(`CI may not skip this test: it needs ${what}.`)
  process.stderr.write(`Skipped a test: it needs ${what}.\n`)
  skip(what)
}

export function needProgram(context: TestContext, path: string) {
  need(context, existsSync(path), path)
}

/** Hides the machine's own schedulers. The crontab is `../crontab`, and `../systemctl.log` has each call. */
export function withStandInScheduler(project: Scratch, {systemd = false} = {}) {
  const script = (name: string, text: string) => project.write(`../bin/${name}`, `#!/bin/sh\n${text}\n`, 0o755)
  const table = `'${project.root}/crontab'`
  script('systemctl', systemd ? `echo "$*" >> '${project.root}/systemctl.log'` : 'exit 1')
  script('loginctl', 'echo Linger=no')
  return script(
    'crontab',
    `if [ "$1" = - ]; then cat > ${table}; else cat ${table} 2>/dev/null || { echo no crontab for you >&2; exit 1; }; fi`,
  )
}

/** Makes `other` a second project of the same user's. Each keeps its own stand-in agent. */
export function ofSameUser(project: Scratch, other: Scratch) {
  Object.assign(other.env, {HOME: project.env.HOME, PATH: project.env.PATH})
  return other
}

/** Starts the line of the stand-in crontab that ends in this project's name, with the variables that cron gives. */
export function startAsCron(user: Scratch, name: string) {
  const line = user
    .read('../crontab')
    .split('\n')
    .find((each) => each.endsWith(name))
  const env = {HOME: user.env.HOME, PATH: '/usr/bin:/bin', TMPDIR: user.env.TMPDIR}
  const command = `exec ${line.split(' ').slice(5).join(' ')}`
  return user.start('sh', ['-c', command], {cwd: env.HOME, env})
}

/**
 * The real `cron` and `crontab`, in namespaces of their own. All that they would read or write of the machine's is a
 * scratch folder there, and only the scratch projects can be written to.
 */
export function privateCron(context: TestContext, user: Scratch, ...others: Scratch[]) {
  needBwrap(context)
  needProgram(context, '/usr/sbin/cron')
  need(context, process.getuid() === 0, 'root, as cron does')
  const own = (name: string) => join(user.root, 'cron', name)
  mkdirSync(own('spool/crontabs'), {recursive: true})
  const permit = ['auth', 'account', 'session'].map((kind) => `${kind} required pam_permit.so\n`).join('')
  user
    .write('../bin/systemctl', '#!/bin/sh\nexit 1\n', 0o755)
    .write('../cron/pam/cron', permit)
    .write('../cron/passwd', `root:x:0:0::${user.env.HOME}:/bin/sh\n`)
    .write('../cron/empty', '', 0o644)
  const walls = [
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/run', '--tmpfs', '/etc/cron.d'],
    ...['--unshare-pid', '--unshare-net', '--die-with-parent'],
    // A job has no TMPDIR, so it needs a /tmp. The package under test may be in the machine's.
    ...['--tmpfs', '/tmp', ...[dirname(dirname(inject('bin'))), checkout].flatMap((path) => ['--ro-bind', path, path])],
    ...[user, ...others].flatMap(({root}) => ['--bind', root, root]),
    ...['--bind', own('spool'), '/var/spool/cron'],
    ...['--ro-bind', own('pam'), '/etc/pam.d', '--ro-bind', own('passwd'), '/etc/passwd'],
    ...['--ro-bind', own('empty'), '/etc/crontab'],
  ]
  const inside = (project: Scratch, ...command: string[]) =>
    execa('bwrap', [...walls, '--', ...command], {
      cwd: project.dir,
      env: project.env,
      extendEnv: false,
      reject: false,
      all: true,
      input: '',
    })
  return {
    inside,
    /** Each entry becomes due as the daemon starts, so that nothing waits for the clock. */
    async start() {
      await inside(user, 'sh', '-c', `crontab -l | sed -E 's/^[0-9]+ [0-9]+ [*] [*] [*]/@reboot/' | crontab -`)
      const daemon = inside(user, '/usr/sbin/cron', '-f')
      onTestFinished(async () => {
        daemon.kill('SIGKILL')
        await daemon
      })
    },
  }
}
