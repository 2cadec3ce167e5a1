import {TaskCommand} from '../send'

export default class TaskSkip extends TaskCommand {
  static override summary = 'Settle a task without building it'
  protected readonly type = 'skip'
}
