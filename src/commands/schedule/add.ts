import {join} from 'node:path'
import {Args, Command, Errors, Flags} from '@oclif/core'
import {diagnoseNight} from '../../api/night-doctor'
import {draftSchedule, filesOf, installSchedule, secretsLeftOut} from '../../api/schedules'
import {Problem} from '../../model/problem'
import {exitCodes} from '../../model/run-end'
import {timeOfDaySchema} from '../../model/time-of-day'
import {RunControl} from '../../run/control'
import {onStopSignal} from '../../system/stop-signals'
import {findingLines} from '../../ui/doctor-lines'
import {print, printWarnings} from '../../ui/print'
import {addedLines, entryFileLines} from '../../ui/schedule-lines'
import {dryRunFlag} from '../flags'
import {parseNightlyBuild} from '../nightly-build'

export default class ScheduleAdd extends Command {
  static override summary = 'Plan and build this project every night'
  static override description =
    "Hands `build --plan --worktree` to the system's scheduler, with the flags after --. It needs a cap, there or in the config. First runs `doctor --deep` with no more variables than the night will have. Adding again replaces the project's schedule."
  static override examples = [
    '<%= config.bin %> schedule add 23:30 -- --until 07:00',
    '<%= config.bin %> schedule add 01:00 --dry-run -- --max-time 4h --pr',
  ]
  static afterDashes = 'BUILD_FLAGS'
  static override args = {
    time: Args.string({
      description: 'When it starts, such as 23:30',
      required: true,
      parse: async (text) => {
        if (timeOfDaySchema.safeParse(text).success) return text
        throw new Errors.CLIError(`"${text}" is not a time of day on the 24-hour clock, such as 23:30.`)
      },
    }),
  }
  static override flags = {
    ...dryRunFlag,
    force: Flags.boolean({summary: 'Add it without running doctor', default: false}),
  }

  private readonly buildFlags = this.argv.includes('--') ? this.argv.splice(this.argv.indexOf('--')).slice(1) : []

  async run(): Promise<void> {
    const {args, flags} = await this.parse(ScheduleAdd)
    const {request, options, typed} = await parseNightlyBuild(this.buildFlags, this.config)
    const script = join(this.config.root, 'bin', 'run.js')
    const schedule = await draftSchedule({time: args.time, flags: [...typed], request, options, script})
    const files = filesOf(schedule)
    printWarnings(secretsLeftOut(schedule))
    if (flags['dry-run']) return print(entryFileLines(schedule, files))
    if (!flags.force) {
      print(['Running `doctor --deep` as the scheduler would start it.'])
      const control = new RunControl(() => {})
      const stopListening = onStopSignal(control.stopNow)
      const diagnosis = await diagnoseNight(
        schedule,
        {request, options},
        {
          processLimits: control.signals,
          onFinding: (finding) => print(findingLines(finding)),
        },
      ).finally(stopListening)
      if (!diagnosis) throw new Problem('Stopped.', 'Nothing was scheduled.', exitCodes.stopped)
      if (!diagnosis.ok)
        throw new Problem(
          'The night would not start, so nothing was scheduled.',
          'Mend the errors above. If they do not show in a terminal, something needs a variable of your shell.',
        )
      print([''])
    }
    const {replaced, warnings} = installSchedule(schedule)
    print(addedLines(schedule, replaced))
    printWarnings(warnings)
  }
}
