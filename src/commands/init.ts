import {Command, Flags} from '@oclif/core'
import {installSkill, installWorkflow, renewSchemas, workflowFile} from '../api/add-ons'
import {initProject} from '../api/init'
import {Problem} from '../model/problem'
import {qualityLevels} from '../model/project-profile'
import {exitCodes} from '../model/run-end'
import {cli} from '../model/text'
import {findProject, requireProject} from '../project/locate'
import {canAsk} from '../setup/ask'
import {findingLines} from '../ui/doctor-lines'
import {initLines, nextStepLines} from '../ui/init-summary'
import {print, printFeedback, printWarnings, toned} from '../ui/print'
import {agentFlags, agentValue, gateFlag, grouped, modelValue} from './flags'

export default class Init extends Command {
  static override summary = 'Set up .ralph-wiggum/ in this folder'
  static override description =
    'Detects the installed agents and the project’s checks, tries those checks, and tells formatters and linters to skip .ralph-wiggum/. On a terminal it asks about whatever the flags leave open, and offers Telegram alerts.'
  static override examples = [
    '<%= config.bin %> init',
    '<%= config.bin %> init -y --gate "npm run lint" --gate "npm test"',
    '<%= config.bin %> init --plan-model opus --build-agent codex',
    '<%= config.bin %> init --local',
    '<%= config.bin %> init -f',
  ]
  static override flags = {
    ...grouped('Agent', {
      ...agentFlags,
      'plan-agent': agentValue({summary: 'The agent that plans'}),
      'build-agent': agentValue({summary: 'The agent that builds'}),
      'plan-model': modelValue({summary: 'The model that plans'}),
      'build-model': modelValue({summary: 'The model that builds'}),
    }),
    ...grouped('Project', {
      ...gateFlag,
      local: Flags.boolean({summary: 'Keep .ralph-wiggum/ out of git, and change no tracked file'}),
      'no-try': Flags.boolean({summary: 'Do not run the gates that were detected'}),
      purpose: Flags.string({helpValue: 'TEXT', summary: 'What the project is for, which every agent is told'}),
      quality: Flags.option({options: qualityLevels})({summary: 'How much care the code needs'}),
    }),
    ...grouped('Add-on', {
      skill: Flags.boolean({
        summary: 'Install the Agent Skill for the installed agents; works in an existing project too',
      }),
      'github-actions': Flags.boolean({
        summary:
          'Write a workflow that builds each independent spec into a pull request; works in an existing project too',
      }),
      schemas: Flags.boolean({summary: 'In an existing project, only add or renew the JSON Schemas for editors'}),
    }),
    yes: Flags.boolean({char: 'y', summary: 'Ask nothing and take what was detected'}),
    force: Flags.boolean({
      char: 'f',
      summary: 'Renew the templates; specs, plan, progress, settings and a copy of each edited file are kept',
    }),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Init)
    if (flags.local) refuseSharedFiles(flags)
    const workflow = flags['github-actions'] && workflowFile()
    const addAddOns = (): void => {
      if (flags.skill) installSkill(flags.force).forEach(printFeedback)
      if (workflow) printFeedback(installWorkflow(workflow, flags.force))
    }
    if (wantsOnlyAddOns(flags)) {
      if (flags.schemas) print(renewSchemas(requireProject()).map((file) => `Wrote ${file}`))
      return addAddOns()
    }
    const summary = await initProject({
      plan: {agent: flags['plan-agent'] ?? flags.agent, model: flags['plan-model'] ?? flags.model},
      build: {agent: flags['build-agent'] ?? flags.agent, model: flags['build-model'] ?? flags.model},
      gates: flags.gate,
      profile: {purpose: flags.purpose, quality: flags.quality},
      yes: flags.yes,
      force: flags.force,
      local: flags.local,
    })
    printWarnings(summary.warnings)
    print(initLines(summary))
    addAddOns()
    if (!flags['no-try'] && summary.proposedGates.length > 0) await showTrial(summary.proposedGates)
    print(nextStepLines(summary))
  }
}

async function showTrial(gates: readonly string[]): Promise<void> {
  const {tryProposedGates} = await import('../api/doctor')
  print(['', [toned('strong', 'Trying the gates. '), `${canAsk() ? 'Ctrl+C' : '--no-try'} skips this.`]])
  const {results, stopped} = await tryProposedGates(gates, (command) => print([toned('faint', `  Running ${command}`)]))
  print(results.flatMap((result) => findingLines({check: 'gate', ...result})))
  if (!stopped) return
  print([`Skipped the trial, and kept the set-up. \`${cli} doctor\` tries the gates.`])
  if (!canAsk()) process.exitCode = exitCodes.stopped
}

/** In an existing project, the skill, the workflow and the schemas need no `-f`. With a setting beside them, `init` has its usual say. */
function wantsOnlyAddOns(flags: Record<string, unknown>): boolean {
  const {skill, 'github-actions': workflow, schemas, yes: _yes, 'no-try': _noTry, ...others} = flags
  return Boolean(skill || workflow || schemas) && !Object.values(others).some(Boolean) && findProject() !== undefined
}

function refuseSharedFiles(flags: Record<string, unknown>): void {
  const flag = ['skill', 'github-actions'].find((name) => flags[name])
  if (flag)
    throw new Problem(`--${flag} writes files for git to track, and --local writes none.`, 'Leave one of the two out.')
}
