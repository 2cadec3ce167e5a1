import {Command} from '@oclif/core'
import {requireProject} from '../../project/locate'
import {readStatus} from '../../run/status'
import {print, printJson} from '../../ui/print'
import {taskListLines} from '../../ui/task-lines'
import {jsonFlag} from '../flags'

export default class TaskList extends Command {
  static override summary = 'List every task with its status'
  static override examples = ['<%= config.bin %> task list --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(TaskList)
    const status = readStatus(requireProject())
    if (flags.json) printJson(status.specs.flatMap((spec) => spec.tasks.map((task) => ({...task, spec: spec.id}))))
    else print(taskListLines(status))
  }
}
