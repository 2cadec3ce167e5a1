import {Args, Command} from '@oclif/core'
import {jsonFlag} from './flags'
import {send, wordsOf} from './send'

export default class Answer extends Command {
  static override summary = "Answer a blocked task's question, or one of the planner's"
  static override description = 'The answer is kept as a decision of the spec. A blocked task becomes pending again.'
  static override examples = [
    '<%= config.bin %> answer cart-2 "Use SQLite"',
    '<%= config.bin %> answer q-3fa91c "Round half up"',
  ]
  static override strict = false
  static override args = {
    task: Args.string({description: "The task's id, or that of the planner's question", required: true}),
    text: Args.string({description: 'Your answer', required: true}),
  }
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, raw, flags} = await this.parse(Answer)
    await send({type: 'answer', taskId: args.task, text: wordsOf(raw).slice(1).join(' ')}, flags.json)
  }
}
