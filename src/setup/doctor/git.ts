import {sampleCommitMessage} from '../../loops/build/task-commit'
import {nextTask} from '../../model/schedule'
import {shown} from '../../project/locate'
import {findProgram} from '../../system/platform/find-program'
import {versionOf} from '../../system/programs'
import {Checkout} from '../../workspace/checkout'
import {
  checkIdentity,
  checkMessageHook,
  checkParking,
  checkSigning,
  checkTree,
} from '../../workspace/commit/preconditions'
import {configIsBroken, type DoctorContext, ok, type Result, skipped, warning} from './check'

export function checkoutOf(context: DoctorContext): Checkout | undefined {
  const {repository} = context.project
  return repository && new Checkout(context, repository)
}

export async function checkGit({project, env}: DoctorContext): Promise<Result[]> {
  const git = findProgram('git')
  const consequence = 'so nothing will be committed or parked.'
  if (!git) return [warning(`Git is not installed, ${consequence}`, 'Install git.')]
  if (!project.repository) return [warning(`This is not a git repository, ${consequence}`, 'Run `git init`.')]
  return [ok(`git ${await versionOf(git, env)}, with the repository at ${shown(project.repository.root)}`)]
}

export async function checkWhoCommits(context: DoctorContext): Promise<Result[]> {
  const checkout = checkoutOf(context)
  if (!checkout) return []
  await checkIdentity(checkout)
  return [ok((await checkout.git.run(['var', 'GIT_AUTHOR_IDENT'])).replace(/>[^>]*$/, '>'))]
}

export async function checkCommits(context: DoctorContext): Promise<Result[]> {
  const {config, plan, treeIsBusy, loaded} = context
  const checkout = checkoutOf(context)
  if (!checkout) return []
  await checkParking(checkout)
  if (treeIsBusy) return [skipped(treeIsBusy)]
  if (!loaded) return [configIsBroken]
  await checkSigning(checkout)
  await checkMessageHook(checkout, sampleCommitMessage(config.commit.message, plan && nextTask(plan, {})))
  return [ok('Neither signing nor a commit-msg hook is in the way.')]
}

export async function checkWorkingTree(context: DoctorContext): Promise<Result[]> {
  const checkout = checkoutOf(context)
  if (!checkout) return []
  if (context.treeIsBusy) return [skipped(context.treeIsBusy)]
  return [ok(`Clean, on ${await checkTree(checkout, false)}.`)]
}
