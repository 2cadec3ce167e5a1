import {Args, Command, Flags} from '@oclif/core'
import {jsonFlag} from '../flags'
import {send, taskArg, wordsOf} from '../send'

export default class TaskRedo extends Command {
  static override summary = 'Have a landed task reworked, with your feedback'
  static override examples = [
    '<%= config.bin %> task redo cart-2 "Round each line, not the total"',
    '<%= config.bin %> task redo cart-2 "Use no new dependency" --fresh',
  ]
  static override strict = false
  static override args = {...taskArg, feedback: Args.string({description: 'What should be different', required: true})}
  static override flags = {
    fresh: Flags.boolean({summary: 'Undo the task and build it anew', default: false}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, raw, flags} = await this.parse(TaskRedo)
    await send({type: 'redo', taskId: args.task, text: wordsOf(raw).slice(1).join(' '), fresh: flags.fresh}, flags.json)
  }
}
