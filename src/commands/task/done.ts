import {TaskCommand} from '../send'

export default class TaskDone extends TaskCommand {
  static override summary = 'Mark a task that you did yourself as completed'
  static override examples = ['<%= config.bin %> task done cart-2']
  protected readonly type = 'done'
}
