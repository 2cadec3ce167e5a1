import {Args, Command, Flags} from '@oclif/core'
import {listHints} from '../api/steer'
import {Problem} from '../model/problem'
import {requirePlace} from '../project/locate'
import {print, printJson} from '../ui/print'
import {idValue, jsonFlag} from './flags'
import {send, wordsOf} from './send'

export default class Hint extends Command {
  static override summary = 'Tell the next attempt something'
  static override examples = [
    '<%= config.bin %> hint "The fixtures are in test/data"',
    '<%= config.bin %> hint --task cart-2 "Keep the old endpoint"',
    '<%= config.bin %> hint --clear d-3fa91c',
  ]
  static override strict = false
  static override args = {
    text: Args.string({description: 'The hint, or with --clear the id of a decision', ignoreStdin: true}),
  }
  static override flags = {
    task: idValue({summary: 'Give it to each attempt at this task, and keep it as a decision of its spec'}),
    list: Flags.boolean({summary: 'List the hints that are waiting', exclusive: ['clear']}),
    clear: Flags.boolean({summary: 'Drop the hints that are waiting, or the decision that is named'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {raw, flags} = await this.parse(Hint)
    const words = wordsOf(raw)
    const {task: taskId, json} = flags
    const [id, ...more] = words
    if (flags.clear && id && more.length === 0 && !taskId) return send({type: 'drop-decision', id}, json)
    if (words.length > 0 === Boolean(flags.list || flags.clear)) {
      throw new Problem('Give either a hint, or --list, or --clear.', 'Add --help to see examples.')
    }
    if (!flags.list)
      return send(flags.clear ? {type: 'clear-hints', taskId} : {type: 'hint', text: words.join(' '), taskId}, json)
    const hints = listHints(requirePlace(), taskId)
    const lines = hints.map((hint) => `${hint.taskId ?? 'next attempt'}: ${hint.text}`)
    if (json) printJson(hints)
    else print(lines.length > 0 ? lines : ['No hint is waiting.'])
  }
}
