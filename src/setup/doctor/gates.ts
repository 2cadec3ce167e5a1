import {Gates} from '../../attempt/gates'
import {names} from '../../attempt/git/preflight'
import {gatesOf} from '../../loops/task-prompt'
import {lastLines} from '../../model/text'
import type {Change} from '../../system/git-status'
import {caution, configIsBroken, fine, type Patient, type Result, skipped} from './check'
import {checkoutOf} from './git'

/** A red gate is only a warning, because a build has its first task mend it. */
export async function checkGates(patient: Patient): Promise<Result[]> {
  const {config, plan = {specs: []}, loaded, handsOff} = patient
  if (!loaded) return [configIsBroken]
  if (!config.qualityGates && !patient.plan) return [skipped('the plan cannot be read')]
  const commands = gatesOf(config, plan)
  if (commands.length === 0)
    return [caution('There are no gates, so tasks are unverified.', 'Add "qualityGates" to config.json.')]
  if (handsOff) return [skipped(handsOff)]

  const before = new Set((await changedFiles(patient)).map(({path}) => path))
  const results: Result[] = []
  for (const command of commands) results.push(await checkGate(patient, command))
  const left = (await changedFiles(patient)).filter(({path}) => !before.has(path))
  // As a build does, which would otherwise take them for the user's changes and refuse to start.
  checkoutOf(patient)?.disown(left.filter(({isNew}) => isNew).map(({path}) => path))
  if (left.length > 0)
    results.push(
      caution(`Running the gates changed ${names(left)}`, 'Add what they write to .gitignore, or commit it.'),
    )
  return results
}

async function checkGate(patient: Patient, command: string): Promise<Result> {
  const gate = new Gates(patient, [command], false)
  await gate.baseline(patient.project.dir)
  const [cause] = gate.duty
  if (!cause) return fine(`\`${command}\` passes.`)
  const fix = 'Make it pass, or correct "qualityGates". Otherwise the first task is told to mend it.'
  return caution(`${cause.summary}.\n${lastLines(cause.detail ?? '', 5)}`.trim(), fix)
}

async function changedFiles(patient: Patient): Promise<Change[]> {
  const checkout = checkoutOf(patient)
  return checkout ? checkout.work((await checkout.status()).changes) : []
}
