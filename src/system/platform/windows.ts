import {renameSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {ReadStream} from 'node:tty'
import {codeOf} from '../../model/problem'
import type {Platform, Terminal} from './platform'
import {gitHook, locate, powershell, startable, systemProgram} from './windows-commands'
import {windowsProcesses} from './windows-processes'

const toast = [
  '$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]',
  "$xml = $toasts::GetTemplateContent('ToastText02')",
  "$lines = $xml.GetElementsByTagName('text')",
  '$null = $lines.Item(0).AppendChild($xml.CreateTextNode($env:RALPH_TITLE))',
  '$null = $lines.Item(1).AppendChild($xml.CreateTextNode([string]$env:RALPH_BODY))',
  // Only a registered application may show one, so it goes out in PowerShell's name.
  "$notifier = $toasts::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe')",
  '$notifier.Show([Windows.UI.Notifications.ToastNotification]::new($xml))',
]

const stayAwake = [
  `$power = Add-Type -PassThru -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'`,
  // ES_CONTINUOUS | ES_SYSTEM_REQUIRED
  'if (-not $power::SetThreadExecutionState(2147483649)) { exit 1 }',
  '$null = [Console]::In.ReadToEnd()',
]

export const windows: Platform = {
  processes: windowsProcesses(),
  terminal: {inForeground: () => true, takeKeys},

  // As npm runs a script. Below Git's `sh`, processes lose their parents, and a timeout could not find them.
  shell: (commandLine) => ({
    command: systemProgram('cmd.exe'),
    args: ['/d', '/s', '/c', `"${commandLine.trim()}"`],
    verbatim: true,
  }),
  shellName: 'cmd.exe',
  locate,
  startable,
  gitHook,
  sharesPathsWithSandboxes: false,
  python: {inVenv: '.venv\\Scripts\\python.exe', onPath: 'python'},

  rename: (from, to) => onceFree(() => renameSync(from, to)),
  userFolders: () => ({
    config: process.env.APPDATA || join(homedir(), 'AppData', 'Roaming'),
    state: process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'),
  }),

  notifier: (title, body) => ({...powershell(...toast), env: {RALPH_TITLE: title, RALPH_BODY: body}}),
  // Not `start`, for which cmd.exe would read the name.
  openers: (file) => [{command: systemProgram('rundll32.exe'), args: ['url.dll,FileProtocolHandler', file]}],
  sleepInhibitors: [powershell(...stayAwake)],
}

/** A file that anything has open, be it `status` or a virus scanner, cannot be replaced until that lets go. */
export function onceFree(change: () => void, tries = 100): void {
  try {
    change()
  } catch (error) {
    if (tries === 1 || !['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')) throw error
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)
    onceFree(change, tries - 1)
  }
}

function takeKeys(): ReturnType<Terminal['takeKeys']> {
  const input = new ReadStream(0).setRawMode(true)
  // In raw mode the console hands over Ctrl+C as a key.
  input.on('data', (keys) => keys.includes('\x03') && process.emit('SIGINT', 'SIGINT'))
  return {input, release: () => input.setRawMode(false).destroy()}
}
