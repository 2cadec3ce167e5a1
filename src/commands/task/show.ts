import {Command} from '@oclif/core'
import {readTaskDetails} from '../../api/tasks'
import {requireProject} from '../../project/locate'
import {print, printJson} from '../../ui/print'
import {taskDetailLines} from '../../ui/task-lines'
import {jsonFlag} from '../flags'
import {taskArg} from '../send'

export default class TaskShow extends Command {
  static override summary = "Show a task's tries, causes, cost, commit and parked branch"
  static override examples = ['<%= config.bin %> task show cart-2']
  static override args = taskArg
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(TaskShow)
    const details = readTaskDetails(requireProject(), args.task)
    if (flags.json) printJson(details)
    else print(taskDetailLines(details))
  }
}
