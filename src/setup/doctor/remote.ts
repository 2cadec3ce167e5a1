import {Problem} from '../../model/problem'
import {GitHub} from '../../publish/github'
import {callTool, destinationOf, requireRemotes} from '../../publish/remote'
import {type DoctorContext, ok, type Result} from './check'
import {checkoutOf} from './git'

/** For a scheduled `--push`, which has none of the keys that a terminal's SSH agent holds. */
export async function checkRemote(context: DoctorContext, branch = 'HEAD'): Promise<Result[]> {
  const git = checkoutOf(context)?.git
  if (!git) return []
  const {remote} = await destinationOf(git, await requireRemotes(git), branch)
  const url = await git.run(['remote', 'get-url', '--push', '--', remote])
  const reply = await callTool(context, 'git', ['ls-remote', '--', url, 'HEAD'])
  if (reply.ok) return [ok(`${remote} answers.`)]
  throw new Problem(
    `${remote} does not answer: ${reply.reason}`,
    'Give git a login that needs no terminal and no SSH agent, for example with `gh auth setup-git`.',
  )
}

export async function checkGitHub(context: DoctorContext): Promise<Result[]> {
  await GitHub.connect(context)
  return [ok('gh is logged in, and knows the repository.')]
}
