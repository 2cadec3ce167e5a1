import {TaskCommand} from '../send'

export default class TaskDone extends TaskCommand {
  static override summary = 'Mark a task that you did yourself as completed'
  protected readonly type = 'done'
}
