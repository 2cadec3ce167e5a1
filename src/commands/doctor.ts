import {Command, Flags} from '@oclif/core'
import {diagnose} from '../api/doctor'
import {exitCodes} from '../model/run-end'
import {RunControl} from '../run/control'
import {onStopSignal} from '../system/stop-signals'
import {conclusionLines, findingLines} from '../ui/doctor-lines'
import {print, printJson} from '../ui/print'
import {jsonFlag} from './flags'

export default class Doctor extends Command {
  static override summary = 'Find what would stop a build, and say how to mend it'
  static override description =
    'Checks git, the config, the plan, each agent and Telegram, runs the gates, and shows where each setting comes from. Exits 2 if a build would not start.'
  static override aliases = ['check']
  static override examples = ['<%= config.bin %> doctor', '<%= config.bin %> doctor --deep --json']
  static override flags = {
    deep: Flags.boolean({summary: 'Have each agent answer one tiny prompt, which proves its login', default: false}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Doctor)
    const control = new RunControl(() => {})
    const stopListening = onStopSignal(control.stopNow)
    const diagnosis = await diagnose({
      deep: flags.deep,
      processLimits: control.signals,
      onFinding: (finding) => print(flags.json ? [] : findingLines(finding)),
    }).finally(stopListening)
    if (!diagnosis) {
      process.exitCode = exitCodes.stopped
      return
    }
    if (flags.json) printJson(diagnosis)
    else print(conclusionLines(diagnosis))
    process.exitCode = diagnosis.ok ? exitCodes.done : exitCodes.badInput
  }
}
