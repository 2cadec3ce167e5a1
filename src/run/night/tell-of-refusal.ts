import {homedir} from 'node:os'
import {basename} from 'node:path'
import type {Emit, EventOf} from '../../model/events'
import {countTasks} from '../../model/plan'
import type {Problem} from '../../model/problem'
import {redactor} from '../../model/text'
import {noUsage} from '../../model/usage'
import {desktopListener, hookListener} from '../../notify/local'
import {telegramListener} from '../../notify/telegram'
import {readableConfig} from '../../project/config'
import type {Project} from '../../project/locate'
import {childEnvironment} from '../../system/child-environment'
import {printWarning} from '../../ui/print'
import {EventBus} from '../event-bus'

/** Tells all who would hear of a run's end that none began. The cause may be that the project is gone, or its config broken. */
export async function tellOfRefusal(dir: string, project: Project | undefined, problem: Problem): Promise<void> {
  const {config, secrets} = readableConfig(project)
  const {telegram, desktop} = config.notifications
  const projectName = config.projectName || basename(dir)
  const bus = new EventBus()
  bus.redact = redactor(secrets)
  const emit: Emit = (event) => printWarning('text' in event ? event.text : event.type)
  const context = {
    config,
    projectName,
    emit,
    mode: 'build' as const,
    project: project ?? {dir: homedir()},
    env: childEnvironment(secrets),
    processLimits: {},
    redact: bus.redact,
  }
  const hasPhone = telegram.enabled && telegram.botToken && telegram.chatId
  const listeners = [
    ...(hasPhone ? [telegramListener({config: telegram, projectName, warn: printWarning})] : []),
    ...(desktop ? [desktopListener(context)] : []),
    hookListener(context),
  ]
  bus.open(listeners, refusal(problem))
  await bus.close()
}

function refusal({message, nextStep, exitCode}: Problem): Omit<EventOf<'run-ended'>, 'at'> {
  return {
    type: 'run-ended',
    reason: 'refused',
    message: `The scheduled build did not start. ${message}`,
    nextStep,
    exitCode,
    counts: countTasks([]),
    durationMs: 0,
    usage: noUsage,
    cutOffAttempts: 0,
  }
}
