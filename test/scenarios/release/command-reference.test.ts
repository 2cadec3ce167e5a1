import {readFileSync} from 'node:fs'
import {expect, test} from 'vitest'
import {exitCodes} from '../../../src/model/run-end'

test('the command reference explains exactly the exit codes that there are', () => {
  const page = readFileSync(new URL('../../../docs/reference/commands.md', import.meta.url), 'utf8')
  expect([...page.matchAll(/^\| (\d+) \|/gm)].map(([, code]) => Number(code))).toEqual(Object.values(exitCodes))
})
