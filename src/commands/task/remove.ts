import {TaskCommand} from '../send'

export default class TaskRemove extends TaskCommand {
  static override summary = 'Take a task out of the plan'
  protected readonly type = 'remove'
}
