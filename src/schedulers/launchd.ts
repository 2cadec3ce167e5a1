import {rmSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {writeWhole} from '../system/files'
import {runsOn} from '../system/platform/current'
import {ask, clockOf, type Entry, type Scheduler, tell, xmlText} from './scheduler'

export const launchd: Scheduler = {
  id: 'launchd',
  provides: ['TMPDIR', 'SSH_AUTH_SOCK'],
  isUsable: () => runsOn('darwin'),
  filesFor: (entry) => [{place: agentFile(entry.name), text: propertyList(entry)}],
  install(entry) {
    launchd.remove(entry.name)
    writeWhole(agentFile(entry.name), propertyList(entry), 0o644)
    tell('launchctl', ['bootstrap', domain(), agentFile(entry.name)])
  },
  has: (name) => ask('launchctl', ['print', `${domain()}/${name}`]).ok,
  remove(name) {
    ask('launchctl', ['bootout', `${domain()}/${name}`])
    rmSync(agentFile(name), {force: true})
  },
  warnings: () => [],
}

export function propertyList(entry: Entry): string {
  const {hour, minute} = clockOf(entry)
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>
  <string>${entry.name}</string>
  <key>ProgramArguments</key>
  <array>
${entry.command.map((word) => `    <string>${xmlText(word)}</string>`).join('\n')}
  </array>
  <key>StartCalendarInterval</key>
  <dict>
    <key>Hour</key>
    <integer>${hour}</integer>
    <key>Minute</key>
    <integer>${minute}</integer>
  </dict>
</dict>
</plist>
`
}

/** The login session, whose keychain holds the agents' logins. */
function domain(): string {
  return `gui/${process.getuid?.()}`
}

function agentFile(name: string): string {
  return join(homedir(), 'Library', 'LaunchAgents', `${name}.plist`)
}
