import {execaSync} from 'execa'
import type {TestContext} from 'vitest'

export function needBwrap({skip}: TestContext) {
  const trial = execaSync('bwrap', ['--ro-bind', '/', '/', '--proc', '/proc', '--unshare-pid', 'true'], {reject: false})
  if (!trial.failed) return
  const absent = `bubblewrap does not run here (${trial.shortMessage})`
  if (process.env.CI === 'true') throw new Error(`CI may not skip this test: ${absent}.`)
  process.stderr.write(`Skipped a test: ${absent}.\n`)
  skip(absent)
}
