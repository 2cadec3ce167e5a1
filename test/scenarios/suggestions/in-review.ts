import {onGitHub} from '../../support/github'
import {type Case, outputOf} from './states'

/** Builds a branch, and opens pull request 1 from it with one thread. */
async function openPull(project, head: string, flags = '') {
  const api = await onGitHub(project)
  await project.cli(`build --push --branch ${head} ${flags}`.trim())
  api.addPull({head})
  return {api, thread: api.addThread([{body: 'Use cents'}])}
}

export const inReview: Record<string, Case> = {
  'a review has been imported, after a run in a worktree': {
    covers: {'api/import-pull-request.ts': 'build, build'},
    says: async (project) => {
      await openPull(project, 'night(1)', '--worktree')
      return outputOf(project, ['import --pr'])
    },
  },
  'a thread goes on after its task has landed': {
    covers: {'ui/import-lines.ts': 'task redo'},
    says: async (project) => {
      const {api, thread} = await openPull(project, 'cart')
      await outputOf(project, ['import --pr', 'build --push'])
      api.addComment(thread, {body: 'Still wrong'})
      return outputOf(project, ['import --pr'])
    },
  },
  'the branch has its pull request under another name': {
    covers: {'importers/find-pull-request.ts': 'import'},
    says: async (project) => {
      const {api} = await openPull(project, 'cart')
      api.pulls[0].head.label = 'you:cart'
      return outputOf(project, ['import --pr'])
    },
  },
}
