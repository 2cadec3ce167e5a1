import {TaskCommand} from '../send'

export default class TaskRetry extends TaskCommand {
  static override summary = 'Make a task pending again, with fresh tries'
  protected readonly type = 'retry'
}
