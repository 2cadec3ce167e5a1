import {Args, Command, Flags} from '@oclif/core'
import {jsonFlag} from '../flags'
import {send, wordsOf} from '../send'

export default class TaskAdd extends Command {
  static override summary = 'Add a task to the plan'
  static override examples = [
    '<%= config.bin %> task add "Show the total in the header"',
    '<%= config.bin %> task add "Mend the rounding" --spec cart --first --criteria "0.1 + 0.2 shows as 0.30"',
  ]
  static override strict = false
  static override args = {text: Args.string({description: 'What to do', required: true})}
  static override flags = {
    spec: Flags.string({summary: 'The spec that it belongs to', helpValue: 'ID'}),
    first: Flags.boolean({summary: 'Build it before all others', default: false}),
    criteria: Flags.string({
      summary: 'An acceptance criterion',
      multiple: true,
      multipleNonGreedy: true,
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
