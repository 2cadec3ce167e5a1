import {Command, Flags} from '@oclif/core'
import {archiveFinished} from '../api/specs'
import {requireProject} from '../project/locate'
import {print, printJson} from '../ui/print'
import {archiveLines} from '../ui/spec-lines'
import {dryRunFlag, idValue, jsonFlag} from './flags'

export default class Archive extends Command {
  static override summary = 'Move finished specs out of the plan'
  static override description =
    'They go to .ralph-wiggum/archive/ with their tasks and progress. Dependencies on them stay satisfied. A spec that has changed since it was planned stays, unless you pass --force.'
  static override examples = ['<%= config.bin %> archive --dry-run', '<%= config.bin %> archive']
  static override flags = {
    spec: idValue({summary: 'Move only this spec'}),
    force: Flags.boolean({summary: 'Also move a finished spec whose text has changed since it was planned'}),
    ...dryRunFlag,
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Archive)
    const summary = archiveFinished(requireProject(), {...flags, dryRun: flags['dry-run']})
    if (flags.json) printJson(summary)
    else print(archiveLines(summary))
  }
}
