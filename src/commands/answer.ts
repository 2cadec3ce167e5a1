import {Args, Command} from '@oclif/core'
import {jsonFlag} from './flags'
import {send, taskArg, wordsOf} from './send'

export default class Answer extends Command {
  static override summary = "Answer a blocked task's question, and make it pending again"
  static override examples = ['<%= config.bin %> answer cart-2 "Use SQLite"']
  static override strict = false
  static override args = {...taskArg, text: Args.string({description: 'Your answer', required: true})}
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, raw, flags} = await this.parse(Answer)
    await send({type: 'answer', taskId: args.task, text: wordsOf(raw).slice(1).join(' ')}, flags.json)
  }
}
