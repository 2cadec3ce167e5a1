import {Command} from '@oclif/core'
import {jsonFlag} from './flags'
import {send} from './send'

export default class Pause extends Command {
  static override summary = 'Hold the run after the current attempt'
  static override examples = ['<%= config.bin %> pause']
  static override flags = jsonFlag

  async run(): Promise<void> {
    await send({type: 'pause'}, (await this.parse(Pause)).flags.json)
  }
}
