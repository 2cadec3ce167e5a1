import type {RunContext} from '../attempt/run-context'
import {around, type Loop} from '../loops/loop'
import type {Emit} from '../model/events'
import {Problem} from '../model/problem'
import {Git} from '../system/git'
import {GitHub} from './github'
import {Publisher} from './publisher'
import {destinationOf, requireRemotes} from './remote'

interface PublishOptions {
  push?: boolean
  pr?: boolean
  commit: boolean
  spec?: string
}

/** The loop that `prepare` makes, with its branch pushed and proposed as tasks reach their verdicts. */
export async function publishing(
  run: RunContext,
  options: PublishOptions,
  prepare: (run: RunContext) => Promise<Loop>,
): Promise<Loop> {
  if (!options.push && !options.pr) return prepare(run)
  const flag = options.pr ? '--pr' : '--push'
  const {repository} = run.project
  if (!options.commit)
    throw new Problem(`With --no-commit there is nothing for ${flag} to push.`, 'Leave one of them out.')
  if (!repository)
    throw new Problem(`${flag} needs a git repository.`, `Run \`git init\` and add a remote, or leave ${flag} out.`)
  const git = new Git(repository.root, run.env)
  const remotes = await requireRemotes(git)
  const github = options.pr ? await GitHub.connect(run) : undefined

  let publisher: Publisher | undefined
  const emit: Emit = (event) => {
    run.emit(event)
    if (event.type === 'task-done') publisher?.update(event.commit)
    if (event.type === 'task-blocked' || event.type === 'task-failed') publisher?.update()
  }
  const loop = await prepare({...run, emit})
  const {branch} = loop.opening
  if (!branch) throw new Problem(`${flag} needs a branch, and HEAD is on none.`, 'Name one with --branch NAME.')
  if (branch === github?.defaultBranch) {
    throw new Problem(
      `A pull request cannot come from ${branch}, the default branch.`,
      'Add --branch NAME or --worktree.',
    )
  }
  publisher = new Publisher(run, await destinationOf(git, remotes, branch), github, options.spec)

  return around(loop, async () => {
    let tip: string | undefined
    try {
      const end = await loop.go()
      // Where work could not be put away, the branch may still hold an agent's own commits.
      if (end.reason !== 'cannot-park') tip = await git.resolve(`refs/heads/${branch}`)
      return end
    } finally {
      await publisher.finish(tip)
    }
  })
}
