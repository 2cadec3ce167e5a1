import {TaskCommand} from '../send'

export default class TaskRetry extends TaskCommand {
  static override summary = 'Make a task pending again, with fresh tries'
  static override examples = ['<%= config.bin %> task retry cart-2']
  protected readonly type = 'retry'
}
