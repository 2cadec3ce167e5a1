import {TaskCommand} from '../send'

export default class TaskLand extends TaskCommand {
  static override summary = 'Check the changes in your tree, and commit them as a task'
  static override examples = ['<%= config.bin %> task land cart-2']
  protected readonly type = 'land'
}
