import {randomUUID} from 'node:crypto'
import {describe, expect, it} from 'vitest'
import {parsePs, psTable} from '../../../src/system/platform/macos'
import {posixProcesses} from '../../../src/system/platform/posix-processes'
import {endFamily} from '../../../src/system/process-tree'
import {bystander} from '../../support/bystander'

it('reads what ps prints, without zombies', () => {
  const rows = parsePs(
    [
      '    1     0     1 Ss   Thu Jan  1 09:00:00 2026     /sbin/launchd',
      '  501     1   500 S+   Sat Jan 10 10:00:01 2026     /usr/bin/git commit -m x',
      '  502   501   500 Z+   Sat Jan 10 10:00:02 2026     <defunct>',
      '7 8 9 the rest of an argument of several lines',
    ].join('\n'),
  )
  expect(rows).toMatchObject([
    {pid: 1, name: 'launchd', started: 'Thu Jan  1 09:00:00 2026'},
    {pid: 501, parent: 1, session: 500, name: 'git'},
  ])
})

// The ps of Linux prints the same, but has another option for the environment.
describe.skipIf(process.platform === 'win32')('with the real ps', () => {
  const processes = posixProcesses(psTable(process.platform === 'linux' ? 'e' : '-E'))
  const start = (args = [], env = {}) => processes.identify(bystander(args, {env}).pid)

  it('ends a leader and what carries the mark, but not what only names the mark or shares a pid', async () => {
    const tag = randomUUID()
    const [leader, marked] = [start(), start([], {RALPH_PROCESS: tag})]
    const [naming, sharing] = [start([`RALPH_PROCESS=${tag}`]), start()]
    const leaders = [leader, {pid: sharing.pid, started: 'Thu Jan  1 09:00:00 1998'}]
    expect(await endFamily({marks: [`RALPH_PROCESS=${tag}`], leaders}, undefined, processes)).toBe(2)
    expect([leader, marked, naming, sharing].map(processes.isAlive)).toEqual([false, false, true, true])
  })
})
