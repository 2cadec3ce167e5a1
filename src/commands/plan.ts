import {Flags} from '@oclif/core'
import {dryRunPlan, startPlan} from '../api/runs'
import {settleQuestions} from '../api/settle-questions'
import {readStatus} from '../api/status'
import {exitCodes} from '../model/run-end'
import {requireProject} from '../project/locate'
import {canAsk} from '../setup/ask'
import {print, printWarning} from '../ui/print'
import {planLines} from '../ui/status-lines'
import {idValue, notEmpty} from './flags'
import {runFlags} from './run-flags'
import {RunCommand, requestFrom, showDryRun} from './run-request'

export default class Plan extends RunCommand {
  static override summary = 'Turn new and changed specs into small tasks'
  static override description =
    'Each spec gets a fresh agent in a throwaway copy of the tree. Completed, parked and user-added tasks are kept. It ends by showing what the planner had to assume, and on a terminal offers to take your answers. Arguments after -- go to the agent.'
  static override examples = [
    '<%= config.bin %> plan',
    '<%= config.bin %> plan --spec cart --force --model opus',
    '<%= config.bin %> plan --feedback "Build the API first"',
  ]
  static override flags = {
    spec: idValue({summary: 'Plan only this spec'}),
    force: Flags.boolean({summary: 'Plan unchanged specs again too', default: false}),
    feedback: Flags.string({
      summary: 'Have the open tasks revised as you say, and show what changed',
      helpValue: 'TEXT',
      parse: notEmpty('Say what should change, such as --feedback "Build the API first".'),
    }),
    'no-questions': Flags.boolean({summary: "Let the planner's assumptions stand, and ask for no answers"}),
    ...runFlags,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Plan)
    const request = requestFrom('plan', flags, this.agentArgs)
    request.display = {...flags, beforeSummary: () => planLines(readStatus(requireProject()))}
    if (flags['dry-run']) return showDryRun(dryRunPlan(request, flags), flags.json)
    process.exitCode = await startPlan(request, flags)
    if (process.exitCode === exitCodes.done && !flags.json && !flags['no-questions'] && canAsk())
      await settleQuestions(flags.spec, (text) => print([text]), printWarning)
  }
}
