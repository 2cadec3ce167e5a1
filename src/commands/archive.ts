import {Command} from '@oclif/core'
import {archiveFinished} from '../api/specs'
import {requireProject} from '../project/locate'
import {print, printJson} from '../ui/print'
import {archiveLines} from '../ui/spec-lines'
import {dryRunFlag, jsonFlag} from './flags'

export default class Archive extends Command {
  static override summary = 'Move finished specs out of the plan'
  static override description =
    'They go to .ralph-wiggum/archive/ with their tasks and progress. Dependencies on them stay satisfied. A spec that has changed since it was planned stays.'
  static override examples = ['<%= config.bin %> archive --dry-run', '<%= config.bin %> archive']
  static override flags = {...dryRunFlag, ...jsonFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(Archive)
    const summary = archiveFinished(requireProject(), flags['dry-run'])
    if (flags.json) printJson(summary)
    else print(archiveLines(summary))
  }
}
