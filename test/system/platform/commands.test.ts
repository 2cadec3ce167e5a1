import {join} from 'node:path'
import {execa} from 'execa'
import {expect, it} from 'vitest'
import {platform} from '../../../src/system/platform/current'
import {findProgram} from '../../../src/system/platform/find-program'
import {gitHook} from '../../../src/system/platform/windows-commands'
import {supervise} from '../../../src/system/supervise'
import {Scratch} from '../../support/scratch'

async function run({dir, env}, command) {
  const lines = []
  const ending = await supervise({...command, cwd: dir, env}, {timeoutMs: 60_000, onLine: (line) => lines.push(line)})
  return {exitCode: ending.exitCode, lines}
}

it('hands arguments unchanged to a program that npm has installed', async () => {
  const scratch = new Scratch()
    .write('package.json', {})
    .write('tool/package.json', {name: 'tool', version: '1.0.0', bin: 'cli.js'})
    .write('tool/cli.js', '#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)))\n')
  const offline = [
    '--offline',
    '--no-audit',
    '--no-fund',
    '--no-update-notifier',
    '--cache',
    join(scratch.root, 'cache'),
  ]
  await execa('npm', ['install', './tool', '--prefix', scratch.dir, ...offline], {cwd: scratch.dir})
  const args = ['two\nlines', '" & echo no > no.txt & "', '%PATH% !PATH! $PATH ^', 'ends in \\', '']
  const command = findProgram(join(scratch.dir, 'node_modules', '.bin', 'tool'))
  expect(await run(scratch, {command, args})).toEqual({exitCode: 0, lines: [JSON.stringify(args)]})
})

it('gives the shell a command line with its quotes, and takes its exit code', async () => {
  const line = `node -p "'a  &  b'" && node -e "process.exit(7)"`
  expect(await run(new Scratch(), platform.shell(line))).toEqual({exitCode: 7, lines: ['a  &  b']})
})

it.each([
  ['this platform', platform.gitHook],
  ['Windows', gitHook],
])('runs a git hook without a #! line in the way of %s', async (_, hookAt) => {
  const scratch = new Scratch().gitInit().write('my $hook', 'echo "$# $1"; exit 3\n', 0o755)
  const {command, args} = hookAt(join(scratch.dir, 'my $hook'))
  expect(await run(scratch, {command, args: [...args, 'a; $b']})).toEqual({exitCode: 3, lines: ['1 a; $b']})
  expect(hookAt(join(scratch.dir, 'missing'))).toBeUndefined()
})
