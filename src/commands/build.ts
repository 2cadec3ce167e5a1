import {Command, Flags} from '@oclif/core'
import {previewBuild} from '../loops/build-preview'
import {prepareBuild} from '../loops/builder'
import {showPreview} from '../run/preview'
import {conductRun} from '../run/session'
import {agentOptionsFrom, detachFlag, runFlags, settingsFrom, splitArguments} from './flags'

export default class Build extends Command {
  static override summary = 'Build the plan: one fresh agent and one checked commit per task'
  static override description =
    'A task lands once the gates pass. One that is blocked or runs out of tries is parked on ralph/parked/<task>, and the run goes on. Arguments after -- go to the agent.'
  static override usage = 'build [FLAGS] [-- AGENT_ARGS]'
  static override examples = [
    '<%= config.bin %> build',
    '<%= config.bin %> build --detach --max-time 8h',
    '<%= config.bin %> build --spec cart --model sonnet',
    '<%= config.bin %> build --once -v -- --max-turns 40',
  ]
  static override flags = {
    ...runFlags,
    ...detachFlag,
    once: Flags.boolean({summary: 'Build only the next task', default: false}),
    spec: Flags.string({summary: 'Build only this spec', helpValue: 'ID'}),
    task: Flags.string({summary: 'Build only this task, even if it is blocked or failed', helpValue: 'ID'}),
    wait: Flags.boolean({summary: 'Stay up for the answers when only questions are left', default: false}),
    retry: Flags.boolean({summary: 'Try blocked and failed tasks again too', default: false}),
    'allow-dirty': Flags.boolean({
      summary: 'First save your uncommitted changes in a commit of their own',
      default: false,
    }),
    'allow-red-gates': Flags.boolean({
      summary: 'Let a gate that is already red bind only once it has passed',
      default: false,
    }),
    'no-commit': Flags.boolean({summary: 'Neither commit nor park: leave all work in the tree', default: false}),
  }

  async run(): Promise<void> {
    const {ours, agentArgs} = splitArguments(this.argv)
    const {flags} = await this.parse(Build, ours)
    const settings = settingsFrom('build', flags)
    if (flags['dry-run'])
      return showPreview(settings, flags.json, (project, config) => previewBuild(project, config, flags))

    const options = {
      ...flags,
      commit: !flags['no-commit'],
      allowDirty: flags['allow-dirty'],
      allowRedGates: flags['allow-red-gates'],
    }
    process.exitCode = await conductRun({
      mode: 'build',
      settings,
      agentOptions: agentOptionsFrom(flags, agentArgs),
      display: flags,
      detach: flags.detach,
      prepare: (run, hire) => prepareBuild(run, hire, options),
    })
  }
}
