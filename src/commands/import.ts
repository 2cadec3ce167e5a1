import {Args, Command, Flags} from '@oclif/core'
import {importFiles, importIssues} from '../api/import'
import {Problem} from '../model/problem'
import {requireProject} from '../project/locate'
import {importLines, issueLines} from '../ui/import-lines'
import {print, printJson, printWarning, printWarnings} from '../ui/print'
import {dryRunFlag, jsonFlag, repeatable} from './flags'
import {wordsOf} from './send'

export default class Import extends Command {
  static override summary = "Turn another tool's task list, or any document, into a spec"
  static override examples = [
    '<%= config.bin %> import prd.json',
    '<%= config.bin %> import .ralph/fix_plan.md --name fixes --dry-run',
    '<%= config.bin %> import --github --label ready',
  ]
  static override strict = false
  static override args = {path: Args.string({description: 'One or more files', ignoreStdin: true})}
  static override flags = {
    ...dryRunFlag,
    name: Flags.string({summary: "The spec's id, in place of the file's name", helpValue: 'NAME'}),
    github: Flags.boolean({summary: 'Turn open GitHub issues into specs, through gh', exclusive: ['name']}),
    label: Flags.string({
      summary: 'Only issues with this label; repeat to ask for several',
      helpValue: 'LABEL',
      ...repeatable,
      dependsOn: ['github'],
    }),
    'any-author': Flags.boolean({
      summary: 'Also take issues by people who are not owners, members or collaborators',
      dependsOn: ['github'],
    }),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {raw, flags} = await this.parse(Import)
    const project = requireProject()
    const paths = wordsOf(raw)
    if (flags.github) {
      if (paths.length > 0) throw new Problem('--github takes no files.', 'Import them with a command of their own.')
      const options = {labels: flags.label ?? [], anyAuthor: flags['any-author'], dryRun: flags['dry-run']}
      const issues = await importIssues(project, options)
      return flags.json ? printJson(issues) : print(issueLines(issues))
    }
    const report = importFiles(project, paths, {dryRun: flags['dry-run'], name: flags.name, warn: printWarning})
    if (flags.json) return printJson(report)
    printWarnings(report.sources.flatMap(({warnings}) => warnings))
    print(importLines(report))
  }
}
