import {Errors, Flags} from '@oclif/core'
import {sandboxKinds, shareSchema} from '../model/config'
import {durationSchema} from '../model/duration'
import {timeOfDaySchema} from '../model/time-of-day'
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

const timeOfDay = Flags.custom<string>({
  helpValue: 'HH:MM',
  parse: async (text) => {
    if (timeOfDaySchema.safeParse(text).success) return text
    throw new Errors.CLIError(`"${text}" is not a time of day on the 24-hour clock, such as 07:00 or 23:30.`)
  },
})

const percentage = Flags.custom<number>({
  helpValue: 'PERCENT',
  parse: async (text) => {
    const share = shareSchema.safeParse(Number(text.match(/^(\d+(?:\.\d+)?)%?$/)?.[1])).data
    if (share) return share
    throw new Errors.CLIError(`"${text}" is not a percentage from 1 to 100, such as 80.`)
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
  until: timeOfDay({summary: 'Start no attempt after the next such local time, such as 07:00'}),
  'max-quota': percentage({summary: 'Start no attempt on an agent that has used this share of its weekly allowance'}),
  'no-overage': Flags.boolean({summary: 'Treat the start of paid extra usage as a usage limit', default: false}),
  'max-cost': dollars({summary: 'Start no attempt once this much is spent'}),
  'max-tokens': Flags.integer({summary: 'Start no attempt once this many tokens are spent', min: 1, helpValue: 'N'}),
})

const timeoutFlags = grouped('Timeout', {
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
  ...timeoutFlags,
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

export const goalFlag = grouped('Agent', {
  goal: Flags.boolean({summary: "Run each attempt in the agent's own goal mode", aliases: ['codex-goal']}),
})

export const qualityFlags = grouped('Quality', {
  review: Flags.boolean({summary: 'Take work as done only once a second, fresh agent approves it', default: false}),
  'no-questions': Flags.boolean({summary: 'Have the agent decide, and state its assumptions for the report'}),
})

export const branchFlags = grouped('Git', {
  branch: Flags.string({summary: 'Build on this branch, creating it if needed', helpValue: 'NAME'}),
  worktree: Flags.boolean({summary: 'Build in a worktree of its own, leaving your checkout alone', default: false}),
  push: Flags.boolean({summary: 'Push the branch once work has passed the gates, never with force'}),
  pr: Flags.boolean({summary: 'Push, and open or update a draft pull request through gh'}),
})
