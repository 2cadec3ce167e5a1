import {Command} from '@oclif/core'
import {testNotifications} from '../../api/notifications'
import {printFeedback} from '../../ui/print'

export default class NotifyTest extends Command {
  static override summary = 'Send a test message to Telegram'
  static override examples = ['<%= config.bin %> notify test']

  async run(): Promise<void> {
    await this.parse(NotifyTest)
    printFeedback(await testNotifications())
  }
}
