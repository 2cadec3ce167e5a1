import {chmodSync, cpSync, readdirSync, readFileSync} from 'node:fs'
import module from 'node:module'
import {basename, dirname, join} from 'node:path'
import {execa} from 'execa'
import {expect, inject, test} from 'vitest'
import {plannedProject, Scratch} from '../support/scratch'

const staged = join(dirname(inject('bin')), '..')

function withImports(file: string): string[] {
  const imports = [...readFileSync(file, 'utf8').matchAll(/(?:from|import)"(\.\.?\/[^"]+)"/g)]
  return [file, ...imports.flatMap(([, path]) => withImports(join(dirname(file), path)))]
}

test('status needs only its own part of the bundle, under 900 kB', async () => {
  // oclif imports wsl-utils as it loads its config.
  const wsl = readdirSync(join(staged, 'dist/chunks')).filter((name) => name.startsWith('wsl-utils'))
  const entries = ['main.js', 'commands/status.js', ...wsl.map((name) => `chunks/${name}`)]
  const needed = new Set(entries.flatMap((file) => withImports(join(staged, 'dist', file))))
  expect([...needed].reduce((bytes, file) => bytes + readFileSync(file).length, 0)).toBeLessThan(900_000)

  const scratch = plannedProject()
  const copy = join(scratch.root, 'package')
  cpSync(staged, copy, {recursive: true, filter: (path) => !/dist\/.*js$/.test(path) || needed.has(path)})
  const {stdout} = await execa('node', [join(copy, 'bin/run.js'), 'status'], {
    cwd: scratch.dir,
    env: scratch.env,
    extendEnv: false,
  })
  expect(stdout).toContain('Cart')
})

// Using `z.core` as a value is enough to bring in all of zod, which more than triples it for every command.
test("the bundle has none of zod's translations", () => {
  const chunks = join(staged, 'dist/chunks')
  const holding = (text: string) =>
    readdirSync(chunks).filter((name) => readFileSync(join(chunks, name), 'utf8').includes(text))
  expect(holding('Too big: expected')).toHaveLength(1)
  expect(holding('Ongeldige invoer')).toEqual([])
})

test('no command loads the SDK of the Agent Client Protocol before an agent needs it', () => {
  const scripts = readdirSync(join(staged, 'dist'), {recursive: true, encoding: 'utf8'}).filter((name) =>
    name.endsWith('.js'),
  )
  const holdsSdk = (file: string) => readFileSync(file, 'utf8').includes('session/request_permission')
  const holders = scripts.filter((name) => holdsSdk(join(staged, 'dist', name))).map((name) => basename(name))
  expect(holders).toHaveLength(1)
  const importers = scripts.filter((name) =>
    new RegExp(`(from|import)"[^"]*${holders[0]}"`).test(readFileSync(join(staged, 'dist', name), 'utf8')),
  )
  expect(importers).toEqual([])
})

test.skipIf(process.getuid?.() !== 0)('it starts for a user with no name, as in a container', async () => {
  const scratch = new Scratch()
  chmodSync(scratch.root, 0o755)
  const nameless = (args: string) => scratch.cli(args, {uid: 54_321})
  expect(await nameless('--version')).toMatchObject({exitCode: 0, stderr: ''})
  expect(await nameless('completion bash')).toMatchObject({exitCode: 0, stderr: ''})
  expect(await nameless('status --wach')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('--watch')})
})

test.each([undefined, '/bin/zsh'])('an agent inherits nothing of our start-up when SHELL is %s', async (SHELL) => {
  const project = plannedProject(['a'])
  await project.cli('build', {env: {SHELL, NODE_COMPILE_CACHE: undefined}})
  const {env} = project.calls()[0]
  expect([env.SHELL, env.NODE_COMPILE_CACHE]).toEqual([SHELL, undefined])
})

test.runIf('enableCompileCache' in module)('compiled code is kept for the next start', async () => {
  const scratch = new Scratch()
  await scratch.cli('--version', {env: {NODE_COMPILE_CACHE: undefined}})
  expect(scratch.sh('find ../tmp/node-compile-cache -type f -size +100k')).not.toBe('')
})
