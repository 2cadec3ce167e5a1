import {chmodSync, cpSync, readdirSync, readFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {execa} from 'execa'
import {expect, inject, test} from 'vitest'
import {plannedProject, Scratch} from '../support/scratch'

const staged = join(dirname(inject('bin')), '..')

function withImports(file: string): string[] {
  const imports = [...readFileSync(file, 'utf8').matchAll(/(?:from|import)"(\.\.?\/[^"]+)"/g)]
  return [file, ...imports.flatMap(([, path]) => withImports(join(dirname(file), path)))]
}

test('status needs only a few files of the bundle, and under 600 kB', async () => {
  const needed = new Set(['dist/main.js', 'dist/commands/status.js'].flatMap((file) => withImports(join(staged, file))))
  expect(needed.size).toBeLessThanOrEqual(6)
  expect([...needed].reduce((bytes, file) => bytes + readFileSync(file).length, 0)).toBeLessThan(600_000)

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
  expect(holding('Invalid input: expected')).toHaveLength(1)
  expect(holding('Ongeldige invoer')).toEqual([])
})

test.skipIf(process.getuid?.() !== 0)('it starts for a user with no name, as in a container', async () => {
  const scratch = new Scratch()
  chmodSync(scratch.root, 0o755)
  expect(await scratch.cli('--version', {uid: 54_321})).toMatchObject({exitCode: 0, stderr: ''})
})
