import {Checkout} from '../../attempt/git/checkout'
import {checkIdentity, checkMessageHook, checkParking, checkSigning, checkTree} from '../../attempt/git/preflight'
import {sampleCommitMessage} from '../../loops/task-job'
import {nextTask} from '../../model/schedule'
import {shown} from '../../project/locate'
import {findProgram, versionOf} from '../../system/programs'
import {caution, configIsBroken, fine, type Patient, type Result, skipped} from './check'

export function checkoutOf(patient: Patient): Checkout<Patient> | undefined {
  const {repository} = patient.project
  return repository && new Checkout(patient, repository)
}

export async function checkGit({project, env}: Patient): Promise<Result[]> {
  const git = findProgram('git')
  const consequence = 'so nothing will be committed or parked.'
  if (!git) return [caution(`Git is not installed, ${consequence}`, 'Install git.')]
  if (!project.repository) return [caution(`This is not a git repository, ${consequence}`, 'Run `git init`.')]
  return [fine(`git ${await versionOf(git, env)}, with the repository at ${shown(project.repository.root)}`)]
}

export async function checkWhoCommits(patient: Patient): Promise<Result[]> {
  const checkout = checkoutOf(patient)
  if (!checkout) return []
  await checkIdentity(checkout)
  return [fine((await checkout.git.run(['var', 'GIT_AUTHOR_IDENT'])).replace(/>[^>]*$/, '>'))]
}

export async function checkCommits(patient: Patient): Promise<Result[]> {
  const {config, plan, handsOff, loaded} = patient
  const checkout = checkoutOf(patient)
  if (!checkout) return []
  await checkParking(checkout)
  if (handsOff) return [skipped(handsOff)]
  if (!loaded) return [configIsBroken]
  await checkSigning(checkout)
  await checkMessageHook(checkout, sampleCommitMessage(config.commit.message, plan && nextTask(plan, {})))
  return [fine('Neither signing nor a commit-msg hook is in the way.')]
}

export async function checkWorkingTree(patient: Patient): Promise<Result[]> {
  const checkout = checkoutOf(patient)
  if (!checkout) return []
  if (patient.handsOff) return [skipped(patient.handsOff)]
  return [fine(`Clean, on ${await checkTree(checkout, false)}.`)]
}
