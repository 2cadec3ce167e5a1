import {Flags} from '@oclif/core'
import {type BuildRequest, dryRunBuild, startBuild} from '../api/runs'
import {type BuildFlags, repeatable} from '../model/build-flags'
import {Problem} from '../model/problem'
import type {RunSettings} from '../run/session'
import {grouped, idValue} from './flags'
import {branchFlags, commitFlags, detachFlag, goalFlag, qualityFlags, runFlags, templateFlag} from './run-flags'
import {RunCommand, requestFrom, showDryRun, typedFlags, workOptionsFrom} from './run-request'

export default class Build extends RunCommand {
  static override summary = 'Build the plan: one fresh agent and one checked commit per task'
  static override description =
    'A task lands once the gates pass. One that is blocked or runs out of tries is parked on ralph/parked/<task>, and the run goes on. Arguments after -- go to the agent.'
  static override examples = [
    '<%= config.bin %> build',
    '<%= config.bin %> build --detach --max-time 8h',
    '<%= config.bin %> build --worktree --parallel 4',
    '<%= config.bin %> build --spec cart --model sonnet',
    '<%= config.bin %> build --once -v -- --max-turns 40',
  ]
  static override flags = {
    ...detachFlag,
    ...grouped('Scope', {
      once: Flags.boolean({summary: 'Build only the next task', default: false}),
      spec: idValue({summary: 'Build only this spec'}),
      task: idValue({summary: 'Build only this task, even if it is blocked or failed'}),
      retry: Flags.boolean({summary: 'Try blocked and failed tasks again too', default: false}),
      plan: Flags.boolean({
        summary: 'First plan the specs that are new or changed',
        exclusive: ['spec-as-task', 'task'],
      }),
      'import-label': Flags.string({
        summary: 'First import and plan the GitHub issues with this label',
        helpValue: 'LABEL',
        exclusive: ['task'],
      }),
      'spec-as-task': Flags.boolean({summary: 'Take each unplanned spec as one task'}),
      wait: Flags.boolean({summary: 'Stay up for the answers when only questions are left', default: false}),
    }),
    ...runFlags,
    ...templateFlag,
    ...goalFlag,
    ...qualityFlags,
    ...grouped('Quality', {
      audit: Flags.boolean({
        summary: "Check each finished spec's criteria against the code, and add tasks for what is missing",
        default: false,
        exclusive: ['once', 'task'],
      }),
      replan: Flags.boolean({
        summary: 'Have the planner replace a task that runs out of tries with smaller ones',
        default: false,
        exclusive: ['once'],
      }),
      'task-min-iterations': Flags.integer({
        summary: 'Give each task at least this many attempts; later ones check and improve',
        min: 1,
        default: 1,
        helpValue: 'N',
      }),
      'allow-red-gates': Flags.boolean({
        summary: 'Ask no task to mend a gate that is already red, and let tasks land meanwhile',
        default: false,
      }),
    }),
    ...branchFlags,
    ...grouped('Git', {
      parallel: Flags.integer({
        summary: 'Run up to this many tasks at once, each in a worktree',
        min: 1,
        max: 64,
        default: 1,
        helpValue: 'N',
      }),
      sync: Flags.string({summary: "First merge this branch into the run's, fetching a remote's", helpValue: 'BRANCH'}),
      ...commitFlags,
    }),
  }

  async run(): Promise<void> {
    const {request, options, isDryRun} = await this.asked()
    if (isDryRun) showDryRun(await dryRunBuild(request, options), request.display.json)
    else process.exitCode = await startBuild(request, options)
  }

  /** What the flags ask for. A scheduled build reads its own in this way too. */
  async asked(): Promise<{request: RunSettings; options: BuildRequest; typed: BuildFlags; isDryRun: boolean}> {
    const {flags, raw} = await this.parse(Build)
    if (flags['no-commit'] && (flags.worktree || flags.parallel > 1)) {
      throw new Problem('--worktree and --parallel hand their work over in commits.', 'Leave out --no-commit.')
    }
    if (flags.plan && flags['dry-run'] && flags.sync === undefined && flags['import-label'] === undefined)
      throw new Problem('--dry-run cannot show the tasks that --plan would make.', 'Leave out --plan.')
    const request = requestFrom('build', flags, this.agentArgs)
    const typed = typedFlags(Build.flags, raw, this.agentArgs)
    const options = {
      ...flags,
      ...workOptionsFrom(flags),
      allowRedGates: flags['allow-red-gates'],
      minIterations: flags['task-min-iterations'],
      importLabel: flags['import-label'],
      plan: flags.plan || (flags['import-label'] !== undefined && !flags['spec-as-task']),
      specAsTask: flags['spec-as-task'],
      flags: repeatable(typed),
    }
    return {request, options, typed, isDryRun: flags['dry-run']}
  }
}
