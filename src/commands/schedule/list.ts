import {Command} from '@oclif/core'
import {listSchedules} from '../../api/schedules'
import {print, printJson} from '../../ui/print'
import {scheduleListLines} from '../../ui/schedule-lines'
import {jsonFlag} from '../flags'

export default class ScheduleList extends Command {
  static override summary = 'Show your scheduled projects, and their last nights'
  static override examples = ['<%= config.bin %> schedule list']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(ScheduleList)
    const schedules = listSchedules()
    if (flags.json) printJson(schedules)
    else print(scheduleListLines(schedules))
  }
}
