import {Command} from '@oclif/core'
import {readStatus} from '../../api/status'
import {listTasks} from '../../api/tasks'
import {requireProject} from '../../project/locate'
import {print, printJson} from '../../ui/print'
import {taskListLines} from '../../ui/task-lines'
import {jsonFlag} from '../flags'

export default class TaskList extends Command {
  static override summary = 'List every task with its status'
  static override examples = ['<%= config.bin %> task list --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(TaskList)
    const project = requireProject()
    if (flags.json) printJson(listTasks(project))
    else print(taskListLines(readStatus(project)))
  }
}
