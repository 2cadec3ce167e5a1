import {Command, Errors, Flags, type Interfaces} from '@oclif/core'
import type {DryRun} from '../api/runs'
import {type ConfigInput, sandboxKinds} from '../model/config'
import {durationSchema} from '../model/duration'
import type {Mode} from '../model/events'
import type {Preview} from '../model/preview'
import {describeReferences, loadTemplate} from '../project/prompt-inputs'
import type {RunSettings} from '../run/session'
import type {UserTemplate} from '../templates/user-template'
import {type Line, print, printJson, printWarnings, toned} from '../ui/print'
import {agentFlags, dryRunFlag, fileValue, grouped, repeatable} from './flags'

export const detachFlag = {
  detach: Flags.boolean({
    summary: 'Go on in the background, even after the terminal closes',
    default: false,
    exclusive: ['dry-run', 'verbose'],
  }),
}

const duration = Flags.custom<string>({
  helpValue: 'DURATION',
  parse: async (text) => {
    if (durationSchema.safeParse(text).data) return text
    throw new Errors.CLIError(`"${text}" is not a duration above zero with a unit, such as 90s, 20m or 1h30m.`)
  },
})

const dollars = Flags.custom<number>({
  helpValue: 'USD',
  parse: async (text) => {
    const amount = Number(text.replace(/^\$/, ''))
    if (amount > 0 && Number.isFinite(amount)) return amount
    throw new Errors.CLIError(`"${text}" is not an amount above zero, such as 20 or 2.50.`)
  },
})

const limitFlags = grouped('Limit', {
  'max-iterations': Flags.integer({
    char: 'n',
    summary: 'Start at most this many attempts (0: no cap)',
    min: 0,
    helpValue: 'N',
  }),
  'max-time': duration({summary: 'Start no attempt after this long, such as 8h'}),
  'max-cost': dollars({summary: 'Start no attempt once this much is spent'}),
  'max-tokens': Flags.integer({summary: 'Start no attempt once this many tokens are spent', min: 1, helpValue: 'N'}),
  timeout: duration({summary: 'End an attempt that runs this long'}),
  'idle-timeout': duration({summary: 'End an attempt that prints nothing for this long'}),
})

/** The flags of every command that runs an agent. */
export const runFlags = {
  verbose: Flags.boolean({char: 'v', summary: "Stream the agent's text, tool calls and stderr", default: false}),
  ...dryRunFlag,
  json: Flags.boolean({summary: "Stream the run's events as JSON lines", default: false}),
  ...grouped('Agent', {
    ...agentFlags,
    fallback: Flags.string({
      summary: 'Who carries on when the agent is limited or cannot work: agent or agent:model, comma-separated',
      helpValue: 'LIST',
    }),
    rotation: Flags.string({summary: 'Each attempt takes the next entry of this list', helpValue: 'LIST'}),
    escalate: Flags.string({summary: "The agent or agent:model for a task's last try", helpValue: 'ENTRY'}),
    reference: Flags.string({
      summary: 'Material too large for a prompt, which the agent is told to search; repeatable',
      helpValue: 'PATH',
      ...repeatable,
    }),
  }),
  ...limitFlags,
  ...grouped('Safety', {
    sandbox: Flags.option({options: sandboxKinds, summary: "Confine the agent, the gates and git's hooks"})(),
    'no-allow-all': Flags.boolean({summary: "Leave out the agent's approve-everything flag", default: false}),
    'no-plugins': Flags.boolean({
      summary: 'Start the agent without plugins, where it has such a switch',
      default: false,
    }),
  }),
}

export const templateFlag = grouped('Agent', {
  'prompt-template': fileValue({summary: 'Your own Handlebars template for the prompt'}),
})

export const commitFlags = grouped('Git', {
  'allow-dirty': Flags.boolean({
    summary: 'First save your uncommitted changes in a commit of their own',
    default: false,
  }),
  'no-commit': Flags.boolean({summary: 'Neither commit nor park: leave all work in the tree', default: false}),
})

type RunFlagValues = Interfaces.InferredFlags<typeof runFlags>

/** What the shared flags say about a run. */
export function requestFrom(
  mode: Mode,
  flags: RunFlagValues & {detach?: boolean},
  extraArgs: readonly string[],
): RunSettings {
  return {
    mode,
    settings: settingsFrom(flags),
    agentOptions: {allowAll: !flags['no-allow-all'], plugins: !flags['no-plugins'], extraArgs},
    references: describeReferences(flags.reference),
    display: flags,
    detach: flags.detach,
  }
}

export function workOptionsFrom(flags: Interfaces.InferredFlags<typeof commitFlags & typeof templateFlag>): {
  commit: boolean
  allowDirty: boolean
  template?: UserTemplate
} {
  return {
    commit: !flags['no-commit'],
    allowDirty: flags['allow-dirty'],
    template: loadTemplate(flags['prompt-template']),
  }
}

function settingsFrom(flags: RunFlagValues): ConfigInput {
  // Naming one agent overrules a rotation in the config.
  const {agent, model, fallback, escalate, rotation = agent && ''} = flags
  const choice = {agent, model, fallback, rotation, escalate}
  return {
    agents: {plan: choice, build: choice},
    sandbox: {kind: flags.sandbox},
    limits: {
      maxIterations: flags['max-iterations'],
      maxTime: flags['max-time'],
      maxCostUsd: flags['max-cost'],
      maxTokens: flags['max-tokens'],
      timeout: flags.timeout,
      idleTimeout: flags['idle-timeout'],
    },
  }
}

/** A command that hands what follows `--` to the agent. Its help says so. */
export abstract class RunCommand extends Command {
  static takesAgentArgs = true
  protected readonly agentArgs = this.argv.includes('--') ? this.argv.splice(this.argv.indexOf('--')).slice(1) : []
}

export function showDryRun({preview, warnings}: DryRun, json: boolean): void {
  printWarnings(warnings)
  if (json) printJson(preview)
  else print(previewLines(preview))
}

function previewLines({order, prompt}: Preview): Line[] {
  if (prompt === null) return ['There is nothing to do.']
  return [
    toned('strong', 'Order of work'),
    ...order.map(({id, title}, index) => `${String(index + 1).padStart(3)}. ${id}  ${title}`),
    '',
    toned('strong', 'The next prompt'),
    prompt.trimEnd(),
  ]
}
