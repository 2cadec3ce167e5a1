import {Command} from '@oclif/core'
import {testNotifications} from '../../api/notifications'
import {print, printWarnings} from '../../ui/print'

export default class NotifyTest extends Command {
  static override summary = 'Send a test message to Telegram'
  static override examples = ['<%= config.bin %> notify test']

  async run(): Promise<void> {
    await this.parse(NotifyTest)
    const {message, warnings} = await testNotifications()
    printWarnings(warnings)
    print([message])
  }
}
