import {join} from 'node:path'
import {Command, Flags} from '@oclif/core'
import {readReport, writeReport} from '../api/report'
import {messageOf} from '../model/problem'
import {type Project, requirePlace, shown} from '../project/locate'
import {openFile} from '../system/open-file'
import {reportFormats} from '../templates/report'
import {isTerminal, print, printJson, printWarning} from '../ui/print'
import {fileValue, idValue} from './flags'

export default class Report extends Command {
  static override summary = 'Write a page about a run: what needs you, a timeline, each task'
  static override examples = [
    '<%= config.bin %> report --serve --open',
    '<%= config.bin %> report --open',
    '<%= config.bin %> report -o night.md',
  ]
  static override flags = {
    output: fileValue({char: 'o', summary: 'Write here, and not into .ralph-wiggum/logs/'}),
    run: idValue({summary: 'This run, and not the last build that made attempts'}),
    format: Flags.option({options: reportFormats, summary: 'By default html, or md for a FILE that ends in .md'})(),
    open: Flags.boolean({summary: 'Open the page once it is written or served'}),
    serve: Flags.boolean({
      summary: 'Serve the page on 127.0.0.1, to read diffs, comment, undo and answer there',
      exclusive: ['output', 'format', 'json'],
    }),
    json: Flags.boolean({summary: 'Print JSON, and write no page', exclusive: ['output', 'format', 'open']}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Report)
    const project = requirePlace()
    if (flags.serve) return this.serve(project, flags)
    const report = readReport(project, flags.run)
    if (flags.json) return printJson(report)
    const file = writeReport(project, report, flags)
    print([`Wrote ${shown(file)}`])
    if (flags.open) await openFile(file)
  }

  private async serve(project: Project, {run, open}: {run?: string; open: boolean}): Promise<void> {
    const {serveReport} = await import('../serve/server')
    const {address, singleUseAddress} = await serveReport(project, run, join(this.config.root, 'dist/browser'))
    print([address])
    if (isTerminal(process.stderr))
      print(['Open this address in your browser. Ctrl+C stops the server.'], process.stderr)
    if (open) await openFile(singleUseAddress()).catch((error) => printWarning(messageOf(error)))
  }
}
