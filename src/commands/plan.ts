import {Flags} from '@oclif/core'
import {dryRunPlan, startPlan} from '../api/runs'
import {readStatus} from '../api/status'
import {requireProject} from '../project/locate'
import {planLines} from '../ui/status-lines'
import {idValue} from './flags'
import {runFlags} from './run-flags'
import {RunCommand, requestFrom, showDryRun} from './run-request'

export default class Plan extends RunCommand {
  static override summary = 'Turn new and changed specs into small tasks'
  static override description =
    'Each spec gets a fresh agent in a throwaway copy of the tree. Completed, parked and user-added tasks are kept. Arguments after -- go to the agent.'
  static override examples = ['<%= config.bin %> plan', '<%= config.bin %> plan --spec cart --force --model opus']
  static override flags = {
    spec: idValue({summary: 'Plan only this spec'}),
    force: Flags.boolean({summary: 'Plan unchanged specs again too', default: false}),
    ...runFlags,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Plan)
    const request = requestFrom('plan', flags, this.agentArgs)
    request.display = {...flags, beforeSummary: () => planLines(readStatus(requireProject()))}
    if (flags['dry-run']) showDryRun(dryRunPlan(request, flags), flags.json)
    else process.exitCode = await startPlan(request, flags)
  }
}
