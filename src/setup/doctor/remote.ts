import {Problem} from '../../model/problem'
import {GitHub} from '../../publish/github'
import {callTool, destinationOf, requireRemotes} from '../../publish/remote'
import {type DoctorContext, ok, type Result} from './check'
import {checkoutOf} from './git'

/** For a scheduled `--push`, which has none of the keys that a terminal's SSH agent holds. */
export async function checkPushRemote(context: DoctorContext, branch = 'HEAD'): Promise<Result[]> {
  const git = checkoutOf(context)?.git
  if (!git) return []
  const {remote} = await destinationOf(git, await requireRemotes(git), branch)
  await listRemote(context, remote, await git.run(['remote', 'get-url', '--push', '--', remote]), 'HEAD')
  return [ok(`${remote} answers.`)]
}

/** For a scheduled `--sync` of a remote's branch. */
export async function checkRemoteBranch(context: DoctorContext, remote: string, name: string): Promise<Result[]> {
  if (await listRemote(context, remote, remote, name)) return [ok(`${remote} answers, and has ${name}.`)]
  throw new Problem(`${remote} has no branch ${name}.`, 'Correct --sync.')
}

export async function checkGitHub(context: DoctorContext): Promise<Result[]> {
  await GitHub.connect(context)
  return [ok('gh is logged in, and knows the repository.')]
}

async function listRemote(context: DoctorContext, remote: string, address: string, ref: string): Promise<string> {
  const reply = await callTool(context, 'git', ['ls-remote', '--', address, ref])
  if (reply.ok) return reply.stdout
  throw new Problem(
    `${remote} does not answer: ${reply.reason}`,
    'Give git a login that needs no terminal and no SSH agent, for example with `gh auth setup-git`.',
  )
}
