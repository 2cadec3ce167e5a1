import {TaskCommand} from '../send'

export default class TaskSkip extends TaskCommand {
  static override summary = 'Settle a task without building it'
  static override examples = ['<%= config.bin %> task skip cart-2']
  protected readonly type = 'skip'
}
