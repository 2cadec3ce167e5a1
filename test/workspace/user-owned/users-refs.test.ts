import {join} from 'node:path'
import {expect, test} from 'vitest'
import {Git} from '../../../src/system/git'
import {UsersRefs} from '../../../src/workspace/user-owned/users-refs'
import {plannedProject} from '../../support/scratch'

test("a branch that another worker puts back while it is looked at keeps the user's commit", async () => {
  const project = plannedProject()
  project.sh('git branch wip')
  const users = project.git('rev-parse', 'wip')
  class RacedGit extends Git {
    override ask(args, options) {
      if (args[0] === 'log') project.git('update-ref', 'refs/heads/wip', users)
      return super.ask(args, options)
    }
  }
  const events = []
  const refs = new UsersRefs({
    git: new RacedGit(project.dir, project.env),
    repository: {commonDir: join(project.dir, '.git')},
    kept: join(project.root, 'kept'),
    emit: (event) => events.push(event),
  })
  await refs.note('main')
  project.sh('git update-ref -m ralph-0123456789ab refs/heads/wip $(git commit-tree -p wip -m work wip^{tree})')

  await refs.putBack('main', 'ba9876543210', false)
  await refs.putBack('main', 'ba9876543210', false)
  expect([refs.tips, events]).toEqual([[users], []])
})
