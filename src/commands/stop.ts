import {Command, Flags} from '@oclif/core'
import {stopRun} from '../api/steer'
import {print} from '../ui/print'

export default class Stop extends Command {
  static override summary = 'End the run and its agent, parking unfinished work'
  static override examples = ['<%= config.bin %> stop', '<%= config.bin %> stop --after-task']
  static override flags = {'after-task': Flags.boolean({summary: 'Let the current task finish first', default: false})}

  async run(): Promise<void> {
    const {flags} = await this.parse(Stop)
    print([await stopRun(flags['after-task'])])
  }
}
