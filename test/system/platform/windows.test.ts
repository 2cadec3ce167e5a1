import {readFileSync} from 'node:fs'
import {describe, expect, it} from 'vitest'
import {safeName} from '../../../src/model/parked-branch'
import {onceFree, windows} from '../../../src/system/platform/windows'
import {shimTarget} from '../../../src/system/platform/windows-commands'
import {parseProcesses, provenMembers} from '../../../src/system/platform/windows-processes'

const noon = Date.UTC(2026, 0, 1, 12)
const fileTime = (seconds) => String(134_117_424_000_000_000n + BigInt(seconds * 1e7))
/** Each row is pid, parent, seconds after noon, and name. */
const table = (...rows) =>
  parseProcesses(
    rows.map(([pid, parent, at, name = 'node.exe']) => `${pid} ${parent} ${fileTime(at)} ${name}\r\n`).join(''),
  )

it('reads the process table, and passes over anything else', () => {
  const entries = parseProcesses(
    'WARNING: a profile\r\n4 0 134117424000000000 Secure System\r\n80 4 134117424000000010 Git.EXE\r\n',
  )
  expect(entries).toMatchObject([
    {pid: 4, parent: 0, name: 'secure system'},
    {pid: 80, parent: 4, name: 'git', started: '134117424000000010'},
  ])
})

describe('the family of a child that began at noon with pid 100', () => {
  const running = {pid: 100, from: noon}
  const exited = {...running, until: noon + 60_000}

  it.each([
    [
      'it and its descendants, parents first',
      running,
      [
        [8, 200, 3],
        [200, 100, 2],
        [100, 1, 1],
        [300, 1, 2],
      ],
      [100, 200, 8],
    ],
    [
      'its orphans and their children',
      exited,
      [
        [200, 100, 59],
        [300, 200, 90],
      ],
      [200, 300],
    ],
    [
      'no orphan of an earlier holder of its pid',
      running,
      [
        [100, 1, 1],
        [200, 100, -1],
        [300, 200, 5],
      ],
      [100],
    ],
    [
      "no orphan of an earlier holder of a member's pid",
      running,
      [
        [100, 1, 1],
        [200, 100, 9],
        [300, 200, 5],
      ],
      [100, 200],
    ],
    [
      'no later holder of its pid, or child of that',
      exited,
      [
        [100, 1, 61],
        [200, 100, 62],
      ],
      [],
    ],
    ['no orphan of a later holder of its pid', exited, [[200, 100, 62]], []],
    [
      'no process whose parent is unknown',
      running,
      [
        [100, 1, 1],
        [300, 200, 5],
      ],
      [100],
    ],
    ['not the host of its console', exited, [[200, 100, 1, 'conhost.exe']], []],
  ])('is %s', (_, tenure, rows, pids) => {
    expect(provenMembers(table(...rows), tenure, new Map()).map(({pid}) => pid)).toEqual(pids)
  })

  it('keeps a member whose parent was ended, but not the next holder of its pid', () => {
    const known = new Map([
      [300, fileTime(5)],
      [400, fileTime(6)],
    ])
    expect(provenMembers(table([300, 200, 5], [400, 200, 70]), exited, known)).toMatchObject([{pid: 300}])
  })
})

describe('a batch file', () => {
  const folder = 'C:\\Users\\A & B\\npm'
  // Written by the cmd-shim of npm 11.
  const targetOf = (name) =>
    shimTarget(`${folder}\\${name}`, readFileSync(new URL(`../../fixtures/shims/${name}`, import.meta.url), 'utf8'))

  it.each([
    ['script.cmd', 'node', [`${folder}\\node_modules\\tool\\script.js`]],
    ['options.cmd', 'node', ['--no-warnings=DEP0040', `${folder}\\node_modules\\tool\\options.js`]],
    ['program.cmd', `${folder}\\node_modules\\tool\\program.exe`, []],
  ])("that is npm's shim %s gives way to its target", (name, command, args) => {
    expect(targetOf(name)).toEqual({command, args})
  })

  it.each(['variables.cmd', 'shell.cmd'])('that does more than start Node or a program, as %s does, is run', (name) => {
    expect(targetOf(name)).toBeUndefined()
  })

  it('is never given a line break', () => {
    const plain = {command: 'C:\\none\\agent.BAT', args: ['a & b']}
    expect(windows.startable(plain)).toEqual(plain)
    expect(windows.startable({...plain, args: ['a\nb']}).refusal).toContain('on stdin or in a file')
    expect(windows.startable({command: 'C:\\agent.exe', args: ['a\nb']}).args).toEqual(['a\nb'])
  })
})

it('starts no program by a bare name, which Windows would look for in the project first', () => {
  expect(windows.startable({command: 'git', args: []}).command).toMatch(/^(\/|\w:).*git(\.exe)?$/i)
  expect(windows.locate('no-such-program')).toMatch(/System32\\no-such-program$/i)
})

it('refuses a gate of several lines, which would pass on its first', () => {
  expect(windows.startable(windows.shell('npm run lint\nnpm test')).refusal).toContain('&&')
  expect(windows.startable(windows.shell('npm test\n')).args).toEqual(['/d', '/s', '/c', '"npm test"'])
})

it("keeps a notification's text out of its script", () => {
  const {args, env} = windows.notifier("'; exit; '", '$(exit)')
  expect(args).toEqual(windows.notifier('', '').args)
  expect(Object.values(env)).toEqual(["'; exit; '", '$(exit)'])
})

it('waits for a file that is in use, but not for ever, and not for other faults', () => {
  const failing =
    (...codes) =>
    () => {
      if (codes.length > 0) throw Object.assign(new Error(codes[0]), {code: codes.shift()})
    }
  expect(() => onceFree(failing('EPERM', 'EBUSY', 'EACCES'))).not.toThrow()
  expect(() => onceFree(failing('EPERM', 'EBUSY'), 2)).toThrow('EBUSY')
  expect(() => onceFree(failing('EXDEV'))).toThrow('EXDEV')
})

it('names no branch or file after a device', () => {
  for (const id of ['aux', 'NUL', 'com1', 'con.1']) expect(safeName(id)).toMatch(/^[\w-]+-[0-9a-f]{6}$/)
  expect(['console', 'aux-1'].map(safeName)).toEqual(['console', 'aux-1'])
})
