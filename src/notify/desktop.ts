import type {RunContext} from '../attempt/run-context'
import {type Listener, warning} from '../model/events'
import {cut} from '../model/text'
import {platform} from '../system/platform/current'
import {alertFor, isVital} from './alerts'
import {CommandQueue} from './command-queue'

const timeoutMs = 5000

/** Shows what needs a person, and the end of the run. */
export function desktopListener({project, projectName, mode, env, emit, redact, processLimits}: RunContext): Listener {
  const queue = new CommandQueue({timeoutMs, redact, hurry: processLimits.hurry})
  let warned = false
  return {
    onEvent(event): void {
      const alert = alertFor(event, {projectName, mode})
      if (!alert || !isVital(alert)) return
      const [title = '', ...lines] = alert.text.split('\n')
      const notifier = platform.notifier(title, cut(lines.join('\n'), 300))
      queue.add({...notifier, cwd: project.dir, env: {...env, ...notifier.env}}, (how) => {
        if (!warned) emit(warning(`Desktop notifications may not appear: ${notifier.command} ${how}`))
        warned = true
      })
    },
    close: () => queue.close(),
  }
}
