import {resolve} from 'node:path'
import {Args, Command} from '@oclif/core'
import {runNight} from '../../api/night'
import {parseNightlyBuild} from '../nightly-build'

/** Installed entries name this command, so it has to keep working. */
export default class ScheduleRun extends Command {
  static override hidden = true
  static override summary = "What the system's scheduler starts"
  static override args = {file: Args.string({description: "The schedule's own file", required: true})}

  async run(): Promise<void> {
    const {args} = await this.parse(ScheduleRun)
    process.exitCode = await runNight(resolve(args.file), (flags) => parseNightlyBuild(flags, this.config))
  }
}
