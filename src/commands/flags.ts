import {Errors, Flags, type Interfaces} from '@oclif/core'

/** Under a heading of their own in `--help`. */
export function grouped<Group extends Interfaces.FlagInput>(helpGroup: string, flags: Group): Group {
  return Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, {...flag, helpGroup}])) as Group
}

export function notEmpty(nextStep: string) {
  return async (text: string, _context: unknown, {name}: {name?: string}): Promise<string> => {
    if (text.trim()) return text
    throw new Errors.CLIError(`--${name} is empty. ${nextStep}`)
  }
}

export const repeatable = {multiple: true, multipleNonGreedy: true} as const

/** Shell completion goes by these names for a value. */
export const agentValue = Flags.custom({helpValue: 'AGENT', parse: notEmpty('Name an agent, or leave the flag out.')})
export const fileValue = Flags.custom({helpValue: 'FILE'})

export const idValue = Flags.custom({helpValue: 'ID'})
export const modelValue = Flags.custom({helpValue: 'NAME'})

export const jsonFlag = {json: Flags.boolean({summary: 'Print JSON', default: false})}

export const dryRunFlag = {
  'dry-run': Flags.boolean({summary: 'Show what it would do, and change nothing', default: false}),
}

export const agentFlags = {
  agent: agentValue({char: 'a', summary: 'The agent to use'}),
  model: modelValue({char: 'm', summary: "The agent's model"}),
}

export const gateFlag = {
  gate: Flags.string({
    summary: 'A check that the work must pass, in place of any others; repeatable',
    helpValue: 'CMD',
    parse: notEmpty('Give it a shell command, such as --gate "npm test".'),
    ...repeatable,
  }),
}
