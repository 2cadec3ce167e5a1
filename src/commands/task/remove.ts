import {TaskCommand} from '../send'

export default class TaskRemove extends TaskCommand {
  static override summary = 'Take a task out of the plan'
  static override examples = ['<%= config.bin %> task remove cart-2']
  protected readonly type = 'remove'
}
