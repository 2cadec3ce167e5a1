import {existsSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {exitCodes} from '../model/run-end'
import {writeWhole} from '../system/files'
import {platform} from '../system/platform/current'
import {ask, type Entry, type Scheduler, tell} from './scheduler'

export const systemd: Scheduler = {
  id: 'systemd',
  provides: ['XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS'],
  // The program is often there without a manager for it to talk to, as in containers.
  isUsable: () => ask('systemctl', ['--user', 'show-environment']).ok,
  filesFor: (entry) => [
    {place: unitFile(entry.name, 'service'), text: serviceUnit(entry)},
    {place: unitFile(entry.name, 'timer'), text: timerUnit(entry)},
  ],
  install(entry) {
    // A timer that is running could take its new time for one that it has missed.
    ask('systemctl', ['--user', 'stop', `${entry.name}.timer`])
    for (const {place, text} of systemd.filesFor(entry)) writeWhole(place, text)
    tell('systemctl', ['--user', 'daemon-reload'])
    tell('systemctl', ['--user', 'enable', '--now', `${entry.name}.timer`])
  },
  has: (name) => existsSync(unitFile(name, 'timer')) && ask('systemctl', ['--user', 'is-enabled', `${name}.timer`]).ok,
  remove(name) {
    // Without the files nothing starts, even if the manager is out of reach just now.
    ask('systemctl', ['--user', 'disable', '--now', `${name}.timer`])
    for (const kind of ['timer', 'service'] as const) rmSync(unitFile(name, kind), {force: true})
    ask('systemctl', ['--user', 'daemon-reload'])
  },
  warnings() {
    const {ok, stdout} = ask('loginctl', ['show-user', String(process.getuid?.()), '--property=Linger'])
    return ok && stdout.includes('Linger=yes')
      ? []
      : ['The timer runs only while you are logged in. `loginctl enable-linger` lets it run without you.']
  },
}

export function serviceUnit({name, command}: Entry): string {
  // systemd refuses a program whose own path has a quote or a backslash, so `env` starts it.
  return `[Unit]
Description=The nightly build ${name}

[Service]
ExecStart=/usr/bin/env ${command.map(unitWord).join(' ')}
# The run ends its own children, once it has parked their work.
KillMode=mixed
SuccessExitStatus=${exitCodes.stuck} ${exitCodes.capped} ${exitCodes.stopped}
`
}

export function timerUnit({name, time}: Entry): string {
  return `[Unit]
Description=Starts the nightly build ${name}

[Timer]
OnCalendar=*-*-* ${time}:00
AccuracySec=1s

[Install]
WantedBy=timers.target
`
}

function unitWord(word: string): string {
  return `"${word.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`
}

function unitFile(name: string, kind: 'service' | 'timer'): string {
  return join(process.env.XDG_CONFIG_HOME || platform.userFolders().config, 'systemd', 'user', `${name}.${kind}`)
}
