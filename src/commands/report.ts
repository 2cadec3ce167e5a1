import {Command, Flags} from '@oclif/core'
import {readReport, writeReport} from '../api/report'
import {requirePlace, shown} from '../project/locate'
import {openFile} from '../system/open-file'
import {reportFormats} from '../templates/report'
import {print, printJson} from '../ui/print'
import {fileValue, idValue} from './flags'

export default class Report extends Command {
  static override summary = 'Write a page about a run: what needs you, a timeline, each task'
  static override examples = ['<%= config.bin %> report --open', '<%= config.bin %> report -o night.md']
  static override flags = {
    output: fileValue({char: 'o', summary: 'Write here, and not into .ralph-wiggum/logs/'}),
    run: idValue({summary: 'This run, and not the last build that made attempts'}),
    format: Flags.option({options: reportFormats, summary: 'By default html, or md for a FILE that ends in .md'})(),
    open: Flags.boolean({summary: 'Open the page once it is written'}),
    json: Flags.boolean({summary: 'Print JSON, and write no page', exclusive: ['output', 'format', 'open']}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Report)
    const project = requirePlace()
    const report = readReport(project, flags.run)
    if (flags.json) return printJson(report)
    const file = writeReport(project, report, flags)
    print([`Wrote ${shown(file)}`])
    if (flags.open) await openFile(file)
  }
}
