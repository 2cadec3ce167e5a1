import {Command, Flags} from '@oclif/core'
import {readTaskDiff} from '../../api/diffs'
import {readTaskDetails} from '../../api/tasks'
import {requireProject} from '../../project/locate'
import {diffLines} from '../../ui/diff-words'
import {print, printJson} from '../../ui/print'
import {taskDetailLines} from '../../ui/task-lines'
import {jsonFlag} from '../flags'
import {taskArg} from '../send'

export default class TaskShow extends Command {
  static override summary = "Show a task's account, review, tries, cost, commit and parked branch"
  static override examples = ['<%= config.bin %> task show cart-2', '<%= config.bin %> task show cart-2 --diff']
  static override args = taskArg
  static override flags = {
    diff: Flags.boolean({summary: 'Add the diff of its commit or of its parked work'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(TaskShow)
    const project = requireProject()
    const details = readTaskDetails(project, args.task)
    const diff = flags.diff ? readTaskDiff(project, args.task) : undefined
    if (flags.json) printJson({...details, diff})
    else print([...taskDetailLines(details), ...(diff ? diffLines(diff) : [])])
  }
}
