import {type RedStart, stopsBuild} from '../../checks/gates/first-run'
import {Gates} from '../../checks/gates/gates'
import {gatesOf} from '../../model/config'
import {lastLines, someOf} from '../../model/text'
import type {Change} from '../../system/git-status'
import {names} from '../../workspace/commit/preconditions'
import {configIsBroken, type DoctorContext, ok, type Result, skipped, warning} from './check'
import {checkoutOf} from './git'

export async function checkGates(context: DoctorContext): Promise<Result[]> {
  const {config, plan = {specs: []}, loaded, treeIsBusy} = context
  if (!loaded) return [configIsBroken]
  if (!config.qualityGates && !context.plan) return [skipped('the plan cannot be read')]
  const commands = gatesOf(config, plan)
  if (commands.length === 0)
    return [warning('There are no gates, so tasks are unverified.', 'Add "qualityGates" to config.json.')]
  return treeIsBusy ? [skipped(treeIsBusy)] : tryGates(context, commands)
}

/** Runs each gate as a build does before its first task, and says what the build would make of it. */
export async function tryGates(
  context: DoctorContext,
  commands: readonly string[],
  onStart?: (command: string) => void,
): Promise<Result[]> {
  const {config, project} = context
  const gates = new Gates(context, commands, {
    ratchets: config.redGates === 'ratchet',
    mayBeUnwritten: !config.qualityGates,
  })
  const before = new Set((await changedFiles(context)).map(({path}) => path))
  const results: Result[] = []
  for (const command of commands) {
    onStart?.(command)
    const start = await gates.tryOut(command, project.dir)
    if (context.processLimits.stop?.aborted) break
    results.push(start ? redResult(start) : ok(`\`${command}\` passes.`))
  }
  const left = (await changedFiles(context)).filter(({path}) => !before.has(path))
  // As a build does, which would otherwise take them for the user's changes and refuse to start.
  checkoutOf(context)?.excludeFromWork(left.filter(({isNew}) => isNew).map(({path}) => path))
  if (left.length > 0)
    results.push(
      warning(`Running the gates changed ${names(left)}`, 'Add what they write to .gitignore, or commit it.'),
    )
  return results
}

function redResult(start: RedStart): Result {
  const known = start.kind === 'red' && start.known
  const message =
    `${start.message}\n${known ? someOf(known.failures, 5) : lastLines(start.cause.detail ?? '', 5)}`.trim()
  if (stopsBuild(start)) return {level: 'error', message, fix: start.fix}
  const mend = 'Make it pass, or correct "qualityGates". Otherwise the first task is told to mend it.'
  return warning(message, start.kind === 'red' && !known ? `${start.fix} ${mend}`.trim() : start.fix)
}

async function changedFiles(context: DoctorContext): Promise<Change[]> {
  const checkout = checkoutOf(context)
  return checkout ? checkout.work((await checkout.status()).changes) : []
}
