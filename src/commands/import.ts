import {Args, Command, Flags} from '@oclif/core'
import {importFiles, importIssues} from '../api/import'
import {importPullRequest} from '../api/import-pull-request'
import {syncSources} from '../api/import-sync'
import {Problem} from '../model/problem'
import {requireProject} from '../project/locate'
import {importLines, issueLines, pullRequestLines} from '../ui/import-lines'
import {print, printJson, printWarning, printWarnings} from '../ui/print'
import {syncLines} from '../ui/sync-lines'
import {dryRunFlag, jsonFlag, repeatable} from './flags'
import {wordsOf} from './send'

export default class Import extends Command {
  static override summary = "Turn another tool's task list, or any document, into a spec"
  static override examples = [
    '<%= config.bin %> import prd.json',
    '<%= config.bin %> import .ralph/fix_plan.md --name fixes --dry-run',
    '<%= config.bin %> import --sync',
    '<%= config.bin %> import --github --label ready',
    '<%= config.bin %> import --pr 12',
  ]
  static override strict = false
  static override args = {
    path: Args.string({description: "One or more files, or with --pr a pull request's number", ignoreStdin: true}),
  }
  static override flags = {
    ...dryRunFlag,
    name: Flags.string({summary: "The spec's id, in place of the file's name", helpValue: 'NAME'}),
    github: Flags.boolean({summary: 'Turn open GitHub issues into specs, through gh', exclusive: ['name']}),
    pr: Flags.boolean({
      summary: "Turn a pull request's unresolved review threads and failed checks into tasks, through gh",
      exclusive: ['name', 'github'],
    }),
    sync: Flags.boolean({
      summary: 'Tick the finished tasks in the files that they came from, and import nothing',
      exclusive: ['name', 'github', 'pr'],
    }),
    label: Flags.string({
      summary: 'Only issues with this label; repeat to ask for several',
      helpValue: 'LABEL',
      ...repeatable,
      dependsOn: ['github'],
    }),
    'any-author': Flags.boolean({
      summary: 'Also take issues and comments by people who are not owners, members or collaborators',
      relationships: [{type: 'some', flags: ['github', 'pr']}],
    }),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {raw, flags} = await this.parse(Import)
    const project = requireProject()
    const paths = wordsOf(raw)
    if (flags.sync) {
      const synced = syncSources(project, paths, {dryRun: flags['dry-run'], warn: printWarning})
      return flags.json ? printJson(synced) : print(syncLines(synced))
    }
    if (flags.pr) {
      const options = {anyAuthor: flags['any-author'], dryRun: flags['dry-run'], warn: printWarning}
      const feedback = await importPullRequest(project, numberIn(paths), options)
      return flags.json ? printJson(feedback) : print(pullRequestLines(feedback))
    }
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

function numberIn(words: readonly string[]): number | undefined {
  if (words.length === 0) return undefined
  const digits = words.join(' ').match(/^#?([1-9]\d{0,8})$/)?.[1]
  if (digits) return Number(digits)
  throw new Problem(
    `"${words.join(' ')}" is not the number of one pull request.`,
    "Write `--pr 12`, or `--pr` alone for this branch's.",
  )
}
