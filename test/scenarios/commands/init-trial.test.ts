import {symlinkSync} from 'node:fs'
import {dirname, join, resolve} from 'node:path'
import {expect, test} from 'vitest'
import {ctrlC, Dialogue, hasPty} from '../../support/dialogue'
import {configFile, Scratch} from '../../support/scratch'

const gatesOf = (scratch) => JSON.parse(scratch.read(configFile)).qualityGates

function nodeProject(scripts) {
  const scratch = new Scratch().gitInit().write('package.json', {scripts}).commit()
  symlinkSync(join(dirname(process.execPath), 'npm'), join(scratch.bin, 'npm'))
  symlinkSync(resolve('node_modules/.bin/prettier'), join(scratch.bin, 'prettier'))
  scratch.env.npm_config_update_notifier = 'false'
  return scratch
}

test('tries the gates after their tools were told to skip our folder, and keeps a red one', async () => {
  const scratch = nodeProject({lint: 'prettier --check .', test: 'node fails.js'})
  scratch.write('fails.js', 'process.exit(1);\n').commit()
  const {stdout, exitCode} = await scratch.cli('init -y')
  expect(stdout).toMatch(/Running npm run lint\n.*Running npm test\n✓ gate +`npm run lint` passes\.\n! gate .*npm test/)
  expect(stdout).toMatch(/first task.*Next:/s)
  expect([exitCode, gatesOf(scratch)]).toEqual([0, ['npm run lint', 'npm test']])
})

test('counts known failures, and names the setup command for a gate that cannot run', async () => {
  const scratch = nodeProject({lint: 'eslint .', test: 'node --test'})
  scratch.write('package.json', {...JSON.parse(scratch.read('package.json')), devDependencies: {eslint: '9'}})
  scratch.write('a.test.js', "const {test} = require('node:test'); test('new', () => {}); test('old', () => {throw 1})")
  const {stdout, exitCode} = await scratch.write('package-lock.json', {}).commit().cli('init')
  expect(stdout).toMatch(/✗ gate .*`npm run lint` cannot run.*`npm ci`.*! gate .*`npm test`.*1 known failure/s)
  expect([exitCode, gatesOf(scratch)]).toEqual([0, ['npm run lint', 'npm test']])
})

test.each([
  ['init', true],
  ['init --no-try', false],
  [['init', '--gate', 'npm test'], false],
])('%j runs a gate: %s', async (args, runs) => {
  const scratch = nodeProject({test: 'node test.js'}).write('test.js', "require('fs').writeFileSync('../ran', '')")
  await scratch.commit().cli(args)
  expect([scratch.has('../ran'), gatesOf(scratch)]).toEqual([runs, ['npm test']])
})

test('runs no gate without the sandbox that was asked for', async () => {
  const scratch = nodeProject({test: 'node test.js'}).write('test.js', "require('fs').writeFileSync('../ran', '')")
  scratch.write('../home/.config/ralph-wiggum/config.json', {sandbox: {kind: 'command', command: ['false']}})
  const {stdout, exitCode} = await scratch.commit().cli('init')
  expect([exitCode, scratch.has('../ran')]).toEqual([0, false])
  expect(stdout).toMatch(/✗ gate .*sandbox/i)
})

test.runIf(hasPty)('Ctrl+C skips the trial and keeps the set-up', async () => {
  const scratch = nodeProject({test: 'node test.js'})
  scratch.write('test.js', "require('fs').writeFileSync('../ran', ''); setTimeout(() => {}, 200_000)").commit()
  const dialogue = new Dialogue(scratch, 'init -y')
  await scratch.waitFor('../ran')
  await dialogue.press(/Ctrl\+C skips this/, ctrlC)
  await dialogue.see(/Skipped the trial.*Next:/s)
  expect([await dialogue.exitCode(), gatesOf(scratch)]).toEqual([0, ['npm test']])
})
