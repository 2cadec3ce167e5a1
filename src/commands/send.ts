import {Args, Command} from '@oclif/core'
import {steer} from '../api/steer'
import type {Request} from '../model/requests'
import {print, printJson, printWarning} from '../ui/print'
import {jsonFlag} from './flags'

export const taskArg = {task: Args.string({description: "The task's id", required: true})}

/** Unquoted words as they were typed. oclif's own `argv` reorders repeated ones. */
export function wordsOf(raw: readonly {type: string; input: string}[]): string[] {
  return raw.filter(({type}) => type === 'arg').map(({input}) => input)
}

export async function send(request: Request, json: boolean): Promise<void> {
  const receipt = await steer(request, printWarning)
  if (json) printJson(receipt)
  else print([receipt.message])
}

/** The commands that do one thing to one task. */
export abstract class TaskCommand extends Command {
  static override args = taskArg
  static override flags = jsonFlag
  protected abstract readonly type: 'remove' | 'retry' | 'skip' | 'done' | 'undo' | 'land'

  async run(): Promise<void> {
    const {args, flags} = await this.parse({args: taskArg, flags: jsonFlag})
    await send({type: this.type, taskId: args.task}, flags.json)
  }
}
