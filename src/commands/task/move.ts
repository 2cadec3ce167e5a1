import {Command} from '@oclif/core'
import {idValue, jsonFlag} from '../flags'
import {send, taskArg} from '../send'

export default class TaskMove extends Command {
  static override summary = 'Have a task built before or after another'
  static override examples = ['<%= config.bin %> task move cart-3 --before cart-2']
  static override args = taskArg
  static override flags = {
    before: idValue({summary: 'The task that is to follow it', exactlyOne: ['before', 'after']}),
    after: idValue({summary: 'The task that it is to follow'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(TaskMove)
    const side = flags.before === undefined ? 'after' : 'before'
    await send({type: 'move', taskId: args.task, side, anchorId: flags[side] ?? ''}, flags.json)
  }
}
