import {Args, Command, Flags} from '@oclif/core'
import {idValue, jsonFlag, repeatable} from '../flags'
import {send, wordsOf} from '../send'

export default class TaskAdd extends Command {
  static override summary = 'Add a task to the plan'
  static override examples = [
    '<%= config.bin %> task add "Show the total in the header"',
    '<%= config.bin %> task add "Mend the rounding" --spec cart --first',
    '<%= config.bin %> task add "Round prices" --criteria "0.296 shows as 0.30"',
  ]
  static override strict = false
  static override args = {text: Args.string({description: 'What to do', required: true})}
  static override flags = {
    spec: idValue({summary: 'The spec that it belongs to'}),
    first: Flags.boolean({summary: 'Build it before all others', default: false}),
    criteria: Flags.string({
      summary: 'An acceptance criterion; repeatable',
      ...repeatable,
      helpValue: 'TEXT',
    }),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {raw, flags} = await this.parse(TaskAdd)
    await send(
      {type: 'add', text: wordsOf(raw).join(' '), spec: flags.spec, first: flags.first, criteria: flags.criteria},
      flags.json,
    )
  }
}
