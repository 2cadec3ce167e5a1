import {Command, Flags} from '@oclif/core'
import {requirePlace} from '../project/locate'
import {showLogs} from '../run/logs'
import {idValue} from './flags'

export default class Logs extends Command {
  static override summary = 'Show what the agent said and did'
  static override examples = [
    '<%= config.bin %> logs -f',
    '<%= config.bin %> logs --task cart-1',
    '<%= config.bin %> logs --task cart-1 --prompt',
  ]
  static override flags = {
    follow: Flags.boolean({char: 'f', summary: 'Go on until the run ends', default: false}),
    run: idValue({summary: 'This run instead of the latest; the start of its id is enough'}),
    task: idValue({summary: 'Only this task, from the latest run that attempted it'}),
    prompt: Flags.boolean({summary: 'Show the prompts that the agent was given', exclusive: ['raw']}),
    raw: Flags.boolean({summary: "Show the agent's own stdout and stderr"}),
    json: Flags.boolean({summary: 'Print events, one JSON object a line', default: false}),
  }

  async run(): Promise<void> {
    const {prompt, raw, ...query} = (await this.parse(Logs)).flags
    await showLogs(requirePlace(), {...query, source: prompt ? 'prompt' : raw ? 'raw' : 'output'})
  }
}
