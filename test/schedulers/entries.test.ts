import {execaSync} from 'execa'
import {XMLParser} from 'fast-xml-parser'
import {expect, test} from 'vitest'
import {propertyList} from '../../src/schedulers/launchd'
import {serviceUnit, timerUnit} from '../../src/schedulers/systemd'
import {taskDefinition} from '../../src/schedulers/task-scheduler'
import {needProgram, oddWords} from '../support/schedulers'
import {Scratch} from '../support/scratch'

const entry = {name: 'ralph-wiggum-shop-1', time: '07:05', command: ['/bin/echo', ...oddWords]}
const xml = (text: string) => new XMLParser({parseTagValue: false}).parse(text, true)

test('systemd accepts the units, and reads the time and each word as they were given', (context) => {
  needProgram(context, '/usr/bin/systemd-analyze')
  const scratch = new Scratch().write('a.service', serviceUnit(entry)).write('a.timer', timerUnit(entry))
  const env = {...scratch.env, XDG_RUNTIME_DIR: scratch.env.TMPDIR}
  const verify = (more = {}) =>
    execaSync('systemd-analyze', ['--user', 'verify', 'a.service', 'a.timer'], {
      cwd: scratch.dir,
      env: {...env, ...more},
      extendEnv: false,
      all: true,
    })
  expect(verify().all).toBe('')

  const dump = verify({SYSTEMD_LOG_LEVEL: 'debug'}).stdout
  expect(dump).toContain('OnCalendar: *-*-* 07:05:00')
  // It shows the command quoted for a shell, before it turns each $$ into $.
  const words = scratch.sh(`printf '%s\\n' ${dump.match(/Command Line: (.*)/)[1]}`).split('\n')
  expect(words).toEqual(['/usr/bin/env', ...entry.command.map((word) => word.split('$').join('$$'))])
})

test("launchd's property list holds the time and each word", () => {
  const {dict} = xml(propertyList(entry)).plist
  expect(dict).toMatchObject({string: entry.name, array: {string: entry.command}, dict: {integer: ['7', '5']}})
})

test("Task Scheduler's definition quotes each path, and refuses what it would take for a variable", () => {
  const command = ['C:\\Program Files\\node.exe', "C:\\R&D <ö>\\it's 100%\\run.js", 'schedule']
  const {Triggers, Actions} = xml(taskDefinition({...entry, command})).Task
  expect(Triggers.CalendarTrigger.StartBoundary).toMatch(/T07:05:00$/)
  expect(Actions.Exec).toEqual({Command: `"${command[0]}"`, Arguments: `"${command[1]}" "schedule"`})
  expect(() => taskDefinition({...entry, command: ['node', 'C:\\%TEMP%\\run.js']})).toThrow('for a variable')
})
