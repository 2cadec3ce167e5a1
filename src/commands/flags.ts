import {Flags} from '@oclif/core'
import type {ConfigInput} from '../model/config'
import type {Mode} from '../model/events'
import {Problem} from '../model/problem'

export const jsonFlag = {json: Flags.boolean({summary: 'Print JSON', default: false})}

/** The flags of every command that runs an agent. */
export const runFlags = {
  agent: Flags.string({char: 'a', summary: 'The agent to use', helpValue: 'ID'}),
  model: Flags.string({char: 'm', summary: "The agent's model", helpValue: 'NAME'}),
  verbose: Flags.boolean({char: 'v', summary: "Stream the agent's text, tool calls and stderr", default: false}),
  'dry-run': Flags.boolean({summary: 'Show the order of work and the next prompt, and change nothing', default: false}),
  json: Flags.boolean({summary: "Stream the run's events as JSON lines", default: false}),
}

interface RunFlagValues {
  agent?: string
  model?: string
  'max-iterations'?: number
}

export function settingsFrom(mode: Mode, flags: RunFlagValues): ConfigInput {
  if (flags.agent?.trim() === '') throw new Problem('--agent is empty.', 'Name an agent, or leave the flag out.')
  return {
    agents: {[mode]: {agent: flags.agent, model: flags.model}},
    limits: {maxIterations: flags['max-iterations']},
  }
}

/** What follows `--` is the agent's. */
export function splitArguments(argv: readonly string[]): {ours: string[]; agentArgs: string[]} {
  const divider = argv.includes('--') ? argv.indexOf('--') : argv.length
  return {ours: argv.slice(0, divider), agentArgs: argv.slice(divider + 1)}
}
