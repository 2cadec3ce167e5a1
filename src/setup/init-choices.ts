import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import type {Config} from '../model/config'
import {type ProjectProfile, profileIn, qualityLevels, qualityNamed, qualityRules} from '../model/project-profile'
import {oneLine} from '../model/text'
import {readDocument} from '../project/documents'
import type {Project} from '../project/locate'
import {pathFrom} from '../system/platform/paths'
import {askOneOf, askSomeOf, askText} from './ask'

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
  /** The agent to take where none is chosen or set. */
  usualAgent?: string
  detectedGates: string[]
}

/** Detection only fills what is neither chosen nor set. */
export function withDetected(choices: Choices, context: InitContext): Choices {
  const forRole = (role: (typeof roles)[number]): Choices['plan'] => ({
    ...choices[role],
    agent: choices[role].agent ?? (context.agents[role].agent ? undefined : context.usualAgent),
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

/** Asks about what the flags left open. An answer that changes nothing is not a choice. */
export async function askForChoices(flags: Choices, context: InitContext): Promise<Choices> {
  const choices = structuredClone(flags)
  const withoutAgent = roles.filter((role) => !flags[role].agent)
  if (withoutAgent[0]) {
    const current = context.agents[withoutAgent[0]].agent
    const agent = await askForAgent(withoutAgent.join(' and '), current, context)
    if (agent !== current) for (const role of withoutAgent) choices[role].agent = agent
  }
  for (const role of roles.filter((candidate) => flags[candidate].model === undefined)) {
    const before = context.agents[role]
    const changesAgent = before.agent && choices[role].agent && before.agent !== choices[role].agent
    const current = changesAgent ? undefined : before.model || undefined
    const model = await askText(`Model to ${role} with${current ? '' : ' (Enter for the agent’s default)'}`, current)
    if (model && model !== current) choices[role].model = model
  }
  choices.gates ??= await askForGates(context)
  return choices
}

function askForAgent(
  job: string,
  current: string | undefined,
  {knownAgents, installedAgents: installed, usualAgent}: InitContext,
): Promise<string> {
  const agents = knownAgents.map(({id, name}) => ({
    value: id,
    name: installed.includes(id) ? name : `${name} (not installed)`,
  }))
  const suggestion = agents.some(({value}) => value === current) ? current : usualAgent
  return askOneOf(`Agent to ${job} with`, agents, suggestion)
}

async function askForGates({gates: current, detectedGates}: InitContext): Promise<string[] | undefined> {
  const offered = [...new Set([...(current ?? []), ...detectedGates])]
  const what = 'that every task must pass'
  const gates = offered.length > 0 ? await askSomeOf(`Checks ${what}`, offered, current ?? detectedGates) : []
  for (;;) {
    const gate = await askText(`${gates.length > 0 ? 'Another' : 'A'} command ${what} (Enter for none)`)
    if (!gate) break
    gates.push(gate)
  }
  const unchanged = isDeepStrictEqual(gates, current) || offered.length + gates.length === 0
  return unchanged ? undefined : gates
}

/** Flags come first, then answers, then what GUARDRAILS.md already says. */
export async function chooseProfile(
  project: Project,
  flags: ProjectProfile,
  asks: boolean,
  usualQuality?: ProjectProfile['quality'],
): Promise<ProjectProfile> {
  const current = profileIn(readDocument(project, 'guardrails'))
  const purpose =
    flags.purpose ??
    (asks ? await askText('What is this project for, in a sentence?', current.purpose) : current.purpose)
  const suggestion = current.quality ?? usualQuality
  const quality = flags.quality ?? (asks ? await askForQuality(suggestion) : suggestion)
  return {purpose: oneLine(purpose ?? ''), quality, constitution: findConstitution(project)}
}

async function askForQuality(current: ProjectProfile['quality']): Promise<ProjectProfile['quality']> {
  const levels = qualityLevels.map((value) => ({value, name: `${value}: ${qualityRules[value]}`}))
  return qualityNamed(await askOneOf('Quality level', [{value: '', name: 'leave it open'}, ...levels], current))
}

function findConstitution({dir, repository}: Project): string | undefined {
  const file = [dir, repository?.root ?? dir]
    .map((root) => join(root, '.specify/memory/constitution.md'))
    .find(existsSync)
  return file && pathFrom(dir, file)
}
