import {execa} from 'execa'
import type {Listener} from '../model/events'
import {platform} from '../system/platform/current'
import {firstInstalled} from '../system/programs'

/**
 * The inhibitor lives as long as our end of its stdin, which the kernel closes however we die. Its failure is passed
 * over, being the rule on servers and in containers; `doctor` tells of it.
 */
export function keepAwake(env: NodeJS.ProcessEnv): Listener {
  let release: (() => Promise<void>) | undefined
  return {
    onEvent({type}) {
      const inhibitor = type === 'run-started' && firstInstalled(platform.sleepInhibitors)
      if (!inhibitor) return
      const child = execa(inhibitor.command, inhibitor.args, {
        env,
        extendEnv: false,
        stdio: ['pipe', 'ignore', 'ignore'],
        // A Ctrl+C is ours alone: work has yet to be parked.
        ...platform.processes.apart,
        reject: false,
      })
      release = async () => {
        child.stdin?.end()
        const impatience = setTimeout(() => child.kill('SIGKILL'), 1000)
        await child
        clearTimeout(impatience)
      }
    },
    close: async () => release?.(),
  }
}
