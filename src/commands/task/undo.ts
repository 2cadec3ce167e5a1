import {TaskCommand} from '../send'

export default class TaskUndo extends TaskCommand {
  static override summary = 'Take a landed task back, in a new commit that passes the gates'
  static override examples = ['<%= config.bin %> task undo cart-2']
  protected readonly type = 'undo'
}
