import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {Problem} from '../model/problem'
import {runsOn} from '../system/platform/current'
import {ask, type Entry, type Scheduler, tell, xmlText} from './scheduler'

export const taskScheduler: Scheduler = {
  id: 'task-scheduler',
  provides: ['SystemRoot', 'SystemDrive', 'ComSpec', 'PATHEXT', 'TEMP', 'TMP', 'USERNAME', 'USERDOMAIN'],
  isUsable: () => runsOn('win32'),
  filesFor: (entry) => [{place: `The task ${entry.name}`, text: taskDefinition(entry)}],
  install(entry) {
    const folder = mkdtempSync(join(tmpdir(), 'ralph-task-'))
    const file = join(folder, 'task.xml')
    try {
      writeFileSync(file, `\uFEFF${taskDefinition(entry)}`, 'utf16le')
      tell('schtasks', ['/Create', '/TN', entry.name, '/XML', file, '/F'])
    } finally {
      rmSync(folder, {recursive: true, force: true})
    }
  },
  has: (name) => ask('schtasks', ['/Query', '/TN', name]).ok,
  remove(name) {
    if (taskScheduler.has(name)) tell('schtasks', ['/Delete', '/TN', name, '/F'])
  },
  warnings: () => [],
}

export function taskDefinition({time, command}: Entry): string {
  const [program = '', ...args] = command
  if ([program, args.join(' ')].some((text) => /%.*%/.test(text)))
    throw new Problem(
      `Task Scheduler would take a part of this for a variable: ${command.join(' ')}`,
      'Install Node and this program in folders without a % in their names.',
    )
  // Without a zone, the time is the machine's. The default time limit is three days, and ends a run abruptly.
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2020-01-01T${time}:00</StartBoundary>
      <ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>
    </CalendarTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions>
    <Exec>
      <Command>${xmlText(quoted(program))}</Command>
      <Arguments>${xmlText(args.map(quoted).join(' '))}</Arguments>
    </Exec>
  </Actions>
</Task>
`
}

/** No path on Windows has a quote, and none of these ends in a backslash. */
function quoted(word: string): string {
  return `"${word}"`
}
