import {spawn} from 'node:child_process'
import {onTestFinished} from 'vitest'
import {platform} from '../../src/system/platform/current'

/** A process that is none of the program's business. */
export function bystander(args: string[] = [], options = {}) {
  const argv = ['-e', 'setInterval(() => {}, 1000)', ...args]
  const child = spawn(process.execPath, argv, {detached: true, stdio: 'ignore', ...options})
  onTestFinished(() => child.kill())
  return platform.processes.identify(child.pid)
}
