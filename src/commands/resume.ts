import {Command} from '@oclif/core'
import {jsonFlag} from './flags'
import {send} from './send'

export default class Resume extends Command {
  static override summary = 'Let a paused run go on'
  static override examples = ['<%= config.bin %> resume']
  static override flags = jsonFlag

  async run(): Promise<void> {
    await send({type: 'resume'}, (await this.parse(Resume)).flags.json)
  }
}
