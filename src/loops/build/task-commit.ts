import {issueOfSpec} from '../../model/issue-spec'
import {isSettled, type PlacedTask, titleOf, typeOf} from '../../model/plan'
import {commitMessage, type Trailers} from '../../templates/commit-message'

export function taskCommitMessage(
  template: string,
  {spec, task}: PlacedTask,
  trailers: Trailers = {},
  summary = '',
): string {
  const issue = issueOfSpec(spec.id)
  const isLast = spec.tasks.every((other) => other.id === task.id || isSettled(other))
  return commitMessage(
    template,
    {type: typeOf(task), title: titleOf(task), id: task.id, spec: spec.id, summary},
    {'Ralph-Task': task.id, ...trailers},
    isLast ? issue : undefined,
  )
}

/** For trying on a commit-msg hook: the next task's message, or a made-up one. */
export function sampleCommitMessage(template: string, next: PlacedTask | undefined): string {
  const madeUp: PlacedTask = {
    spec: {id: 'spec', status: 'pending', tasks: []},
    task: {id: 'spec-1', title: 'Add a feature', status: 'pending'},
  }
  return taskCommitMessage(template, next ?? madeUp)
}
