import {Args, Command} from '@oclif/core'
import {removeSchedule} from '../../api/schedules'
import {print} from '../../ui/print'

export default class ScheduleRemove extends Command {
  static override summary = 'Take a project off the schedule'
  static override examples = ['<%= config.bin %> schedule remove', '<%= config.bin %> schedule remove ~/old/shop']
  static override args = {
    dir: Args.string({description: "The project's folder, which may be gone. By default, the project here"}),
  }

  async run(): Promise<void> {
    const {args} = await this.parse(ScheduleRemove)
    const {dir, time} = removeSchedule(args.dir)
    print([`${dir} no longer starts at ${time}.`])
  }
}
