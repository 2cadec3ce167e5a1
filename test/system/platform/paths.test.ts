import {readdirSync, readFileSync} from 'node:fs'
import {execa} from 'execa'
import {expect, it} from 'vitest'
import which from 'which'
import {isWithin, pathFrom} from '../../../src/system/platform/paths'

it('keeps what differs by platform in one folder', () => {
  const files = readdirSync('src', {recursive: true}).filter((file) => file.endsWith('.ts'))
  const knowing = files.filter((file) =>
    /process\.platform|['`]\/bin\/|['`]\/proc\//.test(readFileSync(`src/${file}`, 'utf8')),
  )
  expect(knowing).toContain('system/platform/current.ts')
  expect(knowing.filter((file) => !file.startsWith('system/platform/'))).toEqual([])
})

it('tells a folder from one whose name begins alike, and leaves a backslash in a name alone', () => {
  expect(['/a/b', '/a/b/..c', '/a/bc', '/a'].map((path) => isWithin('/a/b', path))).toEqual([true, true, false, false])
  expect(pathFrom('/a', '/a/b\\c/d')).toBe('b\\c/d')
})

it('has a workflow that actionlint accepts', async ({skip}) => {
  skip(!which.sync('actionlint', {nothrow: true}) && process.env.CI !== 'true', 'actionlint is not on the PATH')
  expect(await execa('actionlint', ['.github/workflows/ci.yml'], {reject: false})).toMatchObject({
    exitCode: 0,
    stdout: '',
  })
})
