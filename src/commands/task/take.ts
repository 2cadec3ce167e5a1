import {Command} from '@oclif/core'
import {takeTask} from '../../api/take'
import {requireProject} from '../../project/locate'
import {print, printJson, printWarning} from '../../ui/print'
import {jsonFlag} from '../flags'
import {taskArg} from '../send'

export default class TaskTake extends Command {
  static override summary = "Put a task's parked work in your tree, to finish it yourself"
  static override examples = ['<%= config.bin %> task take cart-2']
  static override args = taskArg
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(TaskTake)
    const taken = await takeTask(requireProject(), args.task, printWarning)
    if (flags.json) printJson(taken)
    else print([taken.message])
  }
}
