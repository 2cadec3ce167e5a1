import {Command, Flags} from '@oclif/core'
import {editFields, editInForm} from '../../api/edit-task'
import {idsIn} from '../../model/task-form'
import {canAsk} from '../../setup/ask'
import {openInEditor} from '../../system/text-editor'
import {print, printJson, printWarning} from '../../ui/print'
import {fileValue, jsonFlag, repeatable} from '../flags'
import {taskArg} from '../send'

export default class TaskEdit extends Command {
  static override summary = 'Change a task, with flags or in your editor'
  static override description =
    'With no flag, it opens the task in $VISUAL or $EDITOR. A flag replaces its whole field, and "" clears it. An edit that would break the plan is refused, and your text is kept.'
  static override examples = [
    '<%= config.bin %> task edit cart-2',
    '<%= config.bin %> task edit cart-2 --verify "npm test -- cart"',
  ]
  static override args = taskArg
  static override flags = {
    title: Flags.string({summary: 'The title', helpValue: 'TEXT'}),
    description: Flags.string({summary: 'What to build', helpValue: 'TEXT'}),
    criteria: Flags.string({summary: 'An acceptance criterion; repeatable', helpValue: 'TEXT', ...repeatable}),
    verify: Flags.string({summary: 'A command that must pass; repeatable', helpValue: 'CMD', ...repeatable}),
    'depends-on': Flags.string({summary: 'A task or spec that it needs; repeatable', helpValue: 'ID', ...repeatable}),
    from: fileValue({
      summary: 'Go on from a form that was kept',
      exclusive: ['title', 'description', 'criteria', 'verify', 'depends-on'],
    }),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(TaskEdit)
    const {title, description, criteria, verify, from} = flags
    const dependsOn = flags['depends-on']?.flatMap(idsIn)
    const given = Object.entries({title, description, acceptanceCriteria: criteria, verify, dependsOn}).filter(
      ([, value]) => value !== undefined,
    )
    const receipt =
      given.length > 0
        ? await editFields(args.task, Object.fromEntries(given), printWarning)
        : await editInForm(args.task, {from, open: !from || canAsk() ? openInEditor : undefined}, printWarning)
    if (flags.json) printJson(receipt)
    else print([receipt.message])
  }
}
