import type {Config} from '../model/config'

export const roles = ['plan', 'build'] as const

/** What flags, answers or detection decided. Whatever is missing stays as it is. */
export interface Choices {
  plan: {agent?: string; model?: string}
  build: {agent?: string; model?: string}
  gates?: string[]
}

/** What the project has now, and what was found on the machine. */
export interface InitContext {
  agents: Config['agents']
  /** From the config, or else from the plan. */
  gates?: string[]
  knownAgents: readonly {id: string; name: string}[]
  installedAgents: string[]
  detectedGates: string[]
}

/** Detection only fills what is neither chosen nor set. */
export function withDetected(choices: Choices, context: InitContext): Choices {
  const forRole = (role: (typeof roles)[number]): Choices['plan'] => ({
    ...choices[role],
    agent: choices[role].agent ?? (context.agents[role].agent ? undefined : context.installedAgents[0]),
  })
  const detected = context.gates || context.detectedGates.length === 0 ? undefined : context.detectedGates
  return {plan: forRole('plan'), build: forRole('build'), gates: choices.gates ?? detected}
}

/** As `editConfig` takes them. */
export function configChanges(choices: Choices, current: Config['agents']): Record<string, unknown> {
  const changes: Record<string, unknown> = {}
  for (const role of roles) {
    const {agent, model} = choices[role]
    const before = current[role]
    if (agent) changes[`agents.${role}.agent`] = agent
    if (model !== undefined) changes[`agents.${role}.model`] = model.trim()
    // A model belongs to the agent that it was chosen for.
    else if (agent && before.agent && agent !== before.agent) changes[`agents.${role}.model`] = undefined
  }
  if (choices.gates) changes.qualityGates = choices.gates
  return changes
}
