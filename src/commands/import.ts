import {Args, Command, Flags} from '@oclif/core'
import {readSource} from '../importers/sources'
import {requireProject} from '../project/locate'
import {importSources} from '../run/import'
import {importLines} from '../ui/import-lines'
import {print, printJson, printWarnings} from '../ui/print'
import {jsonFlag} from './flags'
import {wordsOf} from './send'

export default class Import extends Command {
  static override summary = "Turn another tool's task list, or any document, into a spec"
  static override examples = [
    '<%= config.bin %> import prd.json',
    '<%= config.bin %> import .ralph/fix_plan.md --name fixes --dry-run',
  ]
  static override strict = false
  static override args = {path: Args.string({description: 'One or more files', required: true, ignoreStdin: true})}
  static override flags = {
    'dry-run': Flags.boolean({summary: 'Say what would be imported, and write nothing', default: false}),
    name: Flags.string({summary: "The spec's id, in place of the file's name", helpValue: 'NAME'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {raw, flags} = await this.parse(Import)
    const project = requireProject()
    const sources = wordsOf(raw).map((path) => readSource(project, path))
    const report = importSources(project, sources, {dryRun: flags['dry-run'], name: flags.name})
    if (flags.json) return printJson(report)
    printWarnings(report.sources.flatMap(({warnings}) => warnings))
    print(importLines(report))
  }
}
