import {Command, Flags} from '@oclif/core'
import {setUpNotifications} from '../../api/notifications'
import {printFeedback} from '../../ui/print'

export default class NotifySetup extends Command {
  static override summary = 'Connect a Telegram bot: paste its token and tap a link'
  static override description = 'The token is saved in config.local.json, which git ignores and only you can read.'
  static override examples = ['<%= config.bin %> notify setup', '<%= config.bin %> notify setup --global']
  static override flags = {global: Flags.boolean({summary: 'Save it in your own config, for all projects'})}

  async run(): Promise<void> {
    const {flags} = await this.parse(NotifySetup)
    printFeedback(await setUpNotifications(flags.global))
  }
}
