import {Command, Flags} from '@oclif/core'
import {requireProject} from '../project/locate'
import {archiveFinished} from '../run/archive'
import {archiveLines} from '../ui/archive-lines'
import {print, printJson} from '../ui/print'
import {jsonFlag} from './flags'

export default class Archive extends Command {
  static override summary = 'Move finished specs, with their tasks and progress, to .ralph-wiggum/archive/'
  static override description =
    'Dependencies on them stay satisfied. A spec that has changed since it was planned stays.'
  static override examples = ['<%= config.bin %> archive --dry-run', '<%= config.bin %> archive']
  static override flags = {'dry-run': Flags.boolean({summary: 'Show what would move, and change nothing'}), ...jsonFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(Archive)
    const summary = archiveFinished(requireProject(), flags['dry-run'] === true)
    if (flags.json) printJson(summary)
    else print(archiveLines(summary))
  }
}
