import type {RunContext} from '../attempt/run-context'
import {type Listener, type RunEvent, warning} from '../model/events'
import {platform} from '../system/platform/current'
import {alertFor} from './alerts'
import {CommandQueue} from './command-queue'

/** The event travels on stdin alone, so no shell ever reads what an agent wrote. */
export function hookListener({
  config,
  project,
  projectName,
  mode,
  env,
  emit,
  redact,
  processLimits,
}: RunContext): Listener {
  const hooks: Partial<Record<RunEvent['type'], string>> = config.hooks
  const queue = new CommandQueue({timeoutMs: config.limits.hookTimeout, redact, hurry: processLimits.hurry})
  const warned = new Set<string>()
  return {
    onEvent(event): void {
      const command = hooks[event.type]
      const alert = command && alertFor(event, {projectName, mode})
      if (!alert) return
      const stdin = `${JSON.stringify({...event, project: projectName, text: alert.text})}\n`
      queue.add({...platform.shell(command), cwd: project.dir, env, stdin}, (how) => {
        if (!warned.has(event.type)) emit(warning(`The ${event.type} hook ${how}`))
        warned.add(event.type)
      })
    },
    close: () => queue.close(),
  }
}
