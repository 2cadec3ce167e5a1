import {paste} from '../../support/paste'
import {planFile} from '../../support/scratch'
import {
  asks,
  begin,
  blocks,
  type Case,
  crash,
  empty,
  hangs,
  needsOf,
  onThePhone,
  outputOf,
  scripted,
  shop,
  untilSaid,
} from './states'

export const aroundARun: Record<string, Case> = {
  'a task has asked, in a worktree': {
    covers: {
      'model/next-step.ts': 'answer, build',
      'ui/event-lines.ts': 'answer',
    },
    project: () => shop(['a'], {a: asks}),
    says: ['build --worktree'],
    inOrder: true,
  },
  'a task has been answered, in a worktree': {
    covers: {'api/steer.ts': 'build'},
    project: () => shop(['a'], {a: asks}),
    says: async (project) => {
      await project.cli('build --worktree')
      return outputOf(project, ['answer a VAT'])
    },
  },
  'a task is blocked': {
    covers: {
      'model/next-step.ts': 'task show, build',
      'loops/build/settle-task.ts': 'build',
      'views/status.ts': 'build',
      'ui/event-lines.ts': 'build',
    },
    project: () => shop(['a'], {a: blocks}),
    says: ["build --branch 'night(1)' --max-cost '$5'", 'status'],
  },
  'the report lists what needs the user': {
    covers: {'views/report.ts': 'answer, task retry, task skip'},
    project: () => shop(['a', 'b'], {a: asks, b: blocks}),
    says: async (project) => {
      await project.cli('build --worktree')
      return needsOf(project)
    },
  },
  'one task has been built': {
    covers: {'loops/build/scope.ts': 'build'},
    project: () => shop(['a', 'b']),
    says: ['build --once'],
  },
  'a branch has built the task': {
    covers: {'loops/build/scope.ts': 'build'},
    says: ['build --worktree --branch night', 'build'],
  },
  'a spec waits for another': {
    covers: {'loops/build/scope.ts': 'task list'},
    project: () => {
      const spec = (id, dependsOn) => ({id, dependsOn, tasks: [{id: `${id}-1`, description: id, status: 'pending'}]})
      return shop().write(planFile, {version: 1, specs: [spec('cart', []), spec('tax', ['cart'])]})
    },
    says: ['build --spec tax'],
  },
  'a gate stayed red': {
    covers: {'loops/build/builder.ts': 'build'},
    project: () => shop(['a'], {}, {qualityGates: ['test -e ../fixed'], limits: {attemptsPerTask: 1}}),
    says: ['build'],
    mend: 'touch ../fixed',
  },
  'a build has crashed': {
    covers: {
      'model/next-step.ts': 'build',
      'ui/status-lines.ts': 'stop',
      'api/specs.ts': 'build',
      'setup/doctor/files.ts': 'build',
    },
    project: () => shop(['a'], {a: hangs}),
    says: async (project) => {
      await crash(project, 'build --worktree')
      return (await outputOf(project, ['status', 'archive', 'doctor'])) + (await needsOf(project))
    },
  },
  'a plan has crashed': {
    covers: {'model/next-step.ts': 'plan'},
    project: () => scripted(empty(), {cart: hangs}),
    says: async (project) => {
      await crash(project, 'plan')
      return outputOf(project, ['status'])
    },
  },
  'a loop has crashed': {
    covers: {},
    project: () => shop(['a'], {'*': hangs}),
    says: async (project) => {
      await crash(project, 'loop Tidy')
      return (await outputOf(project, ['status'])) + (await needsOf(project))
    },
  },
  'a loop is asked about a task': {
    covers: {'loops/prompt/prompt-loop.ts': 'hint'},
    project: () => shop(['a'], {'*': hangs}),
    says: async (project) => {
      await begin(project, 'loop Tidy')
      return outputOf(project, ['task skip a'])
    },
    inOrder: true,
  },
  'a run goes on in the background': {
    covers: {'run/detach.ts': 'status, stop', 'project/lock.ts': 'status, stop, stop', 'setup/doctor/files.ts': 'stop'},
    project: () => shop(['a'], {a: hangs}),
    says: ['build --detach', 'build', 'init -f', 'doctor'],
    inOrder: true,
  },
  'a run is paused': {
    covers: {'ui/status-lines.ts': 'resume', 'ui/event-lines.ts': 'resume'},
    project: () => shop(['a', 'b'], {a: {sh: 'touch a; ralph-wiggum-cli pause'}}),
    says: async (project) => {
      await paste(project, ':')
      return (await untilSaid(project.cli('build'), /Paused.*\n/)) + (await outputOf(project, ['status']))
    },
    inOrder: true,
  },
  'a run waits for an answer': {
    covers: {'ui/event-lines.ts': 'answer'},
    project: () => shop(['a'], {a: asks}),
    says: async (project) => untilSaid(project.cli('build --wait'), /Waiting for your answer.*\n/),
    inOrder: true,
  },
  'the phone is told of tasks that are set aside': {
    covers: {'notify/alerts.ts': 'answer, *'},
    project: () => shop(['a', 'b'], {a: asks, b: blocks}),
    says: async (project) =>
      (await onThePhone(project, 'build --worktree')).replace(/^Answer with.*|.* says why.*/gm, ''),
    inOrder: true,
  },
  'too many tasks have failed': {
    covers: {'attempt/budget.ts': 'status'},
    project: () => shop(['a', 'b'], {'*': {}}, {limits: {attemptsPerTask: 1, consecutiveFailures: 1}}),
    says: ['build'],
  },
  'the plan is to be changed under a run': {
    covers: {'loops/plan/plan-scope.ts': 'stop, task edit', 'loops/build/edits-under-way.ts': 'stop'},
    project: () => shop(['a', 'b'], {a: hangs}),
    says: async (project) => {
      await begin(project)
      return outputOf(project, ['task move a --after b', 'plan --feedback smaller'])
    },
    inOrder: true,
  },
}
