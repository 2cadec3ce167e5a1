import {Command, Flags} from '@oclif/core'
import {readLogs} from '../api/logs'
import type {RunEvent} from '../model/events'
import {requirePlace} from '../project/locate'
import type {Source} from '../project/run-reader'
import {attemptHeading, transcriptLines} from '../ui/event-lines'
import {print, printJson, printWarnings, verbatim} from '../ui/print'
import {untilUserLeaves} from '../ui/terminal'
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
    const {prompt, raw, follow, json, run, task} = (await this.parse(Logs)).flags
    const source = prompt ? 'prompt' : raw ? 'raw' : 'output'
    const read = async (leaving?: AbortController): Promise<void> => {
      const query = {run, task, source, followUntil: leaving?.signal} as const
      printWarnings((await readLogs(requirePlace(), query, (event) => show(event, source, json))).warnings)
    }
    await (follow ? untilUserLeaves(read) : read())
  }
}

function show(event: RunEvent, source: Source, json: boolean): void {
  if (json) printJson(event, 0)
  else if (source === 'output') print(transcriptLines(event))
  // Only the file's own lines go to stdout, so that it can be piped on.
  else if (event.type === 'attempt-started') print([attemptHeading(event)], process.stderr)
  else if (event.type === 'agent-output')
    print([verbatim(event.text)], event.kind === 'stderr' ? process.stderr : process.stdout)
}
