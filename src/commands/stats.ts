import {Command, Flags} from '@oclif/core'
import {readStats} from '../api/stats'
import {parseSince} from '../model/since'
import {requirePlace} from '../project/locate'
import {print, printJson} from '../ui/print'
import {statsLines} from '../ui/stats-lines'
import {jsonFlag} from './flags'

export default class Stats extends Command {
  static override summary = 'Show which agent and model work here, and what a task costs'
  static override examples = [
    '<%= config.bin %> stats',
    '<%= config.bin %> stats --since 30d',
    '<%= config.bin %> stats --json',
  ]
  static override flags = {
    since: Flags.string({
      summary: 'Count only a span such as 30d, or from a day such as 2026-12-01',
      helpValue: 'WHEN',
    }),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Stats)
    const since = flags.since === undefined ? undefined : parseSince(flags.since, Date.now())
    const stats = readStats(requirePlace(), since)
    if (flags.json) printJson(stats)
    else print(statsLines(stats))
  }
}
