import {join} from 'node:path'
import {canonicalId} from '../model/agent-entry'
import type {Config} from '../model/config'
import {Problem} from '../model/problem'
import {type Quality, qualityLevels, qualityNamed} from '../model/project-profile'
import {oneLine, someOf} from '../model/text'
import {valueAt} from '../project/json-file'
import {problemOr, readUserFile} from '../project/user-file'
import {findProgram} from '../system/platform/find-program'
import {type ShellSettings, shellSettings} from './shell-settings'

const fileName = '.ralph/config.sh'
const sandboxKey = 'USE_DOCKER_SANDBOX'
const gateKeys = ['FEEDBACK_TYPECHECK', 'FEEDBACK_LINT', 'FEEDBACK_TEST']
const limitKeys: Record<string, string> = {
  MAX_ITERATIONS: 'limits.maxIterations',
  MAX_CONSECUTIVE_ERRORS: 'limits.consecutiveFailures',
  MAX_NO_PROGRESS_ITERATIONS: 'limits.noProgress',
}
const knownKeys = ['RALPH_CLI', ...Object.keys(limitKeys), ...gateKeys, 'QUALITY_LEVEL', sandboxKey]
const isOn = /^(?:true|yes|on|1)$/i
const isOff = /^(?:false|no|off|0|none|skip|:|)$/i

/** What ralph-mode's config asks for, in our terms. */
export interface RalphMode {
  settings: ShellSettings
  agent?: string
  gates: string[]
  /** Whether a check is switched on without its command. */
  wantsDetectedGates: boolean
  quality?: Quality
  /** By our config's keys. */
  limits: Record<string, number>
  wantsSandbox: boolean
  problem?: Problem
}

/** The file is a shell script, and is never run. */
export function readRalphMode(dir: string, agentIds: readonly string[]): RalphMode {
  const text = problemOr(() => readUserFile(join(dir, fileName)))
  const settings = shellSettings(typeof text === 'string' ? text : '')
  const value = (key: string): string => settings.get(key) ?? ''
  const counts = Object.entries(limitKeys).filter(([key]) => /^\d{1,9}$/.test(value(key)))
  return {
    settings,
    agent: agentIds.find((id) => id === canonicalId(value('RALPH_CLI').toLowerCase())),
    gates: [...new Set(gateKeys.map(value))].filter((command) => !isOn.test(command) && !isOff.test(command)),
    wantsDetectedGates: gateKeys.some((key) => isOn.test(value(key))),
    quality: qualityNamed(value('QUALITY_LEVEL')),
    limits: Object.fromEntries(counts.map(([key, ours]) => [ours, Number(value(key))])),
    // In doubt it is on: a run that is refused costs less than one that was thought to be confined.
    wantsSandbox: settings.has(sandboxKey) && !isOff.test(settings.get(sandboxKey) ?? 'unknown'),
    problem: text instanceof Problem ? text : undefined,
  }
}

/** As `editConfig` takes them. A sandbox that the user has chosen stays. */
export function ralphModeChanges({limits, wantsSandbox}: RalphMode, config: Config): Record<string, unknown> {
  return {...limits, ...(wantsSandbox && config.sandbox.kind === 'none' && {'sandbox.kind': 'sbx'})}
}

/** The project as `init` leaves it. */
interface Result {
  config: Config
  gates: readonly string[]
  quality?: Quality
}

type Fate = {carried: string} | {leftOut: string}

/** Goes by the result, so that a flag, an answer or an earlier setting that won is never reported as carried over. */
export function ralphModeReport(mode: RalphMode, result: Result): {carried: string[]; warnings: string[]} {
  const {settings, problem} = mode
  if (problem) {
    const warning = `${problem.message} None of its settings was carried over, not even a sandbox. Set them in config.json.`
    return {carried: [], warnings: [warning]}
  }
  const fates = knownKeys.filter((key) => settings.has(key)).map((key) => ({key, ...fateOf(key, mode, result)}))
  const others = [...settings.keys()].filter((key) => !knownKeys.includes(key))
  const warnings = fates.flatMap((fate) =>
    'leftOut' in fate ? `${fate.key} in ${fileName} was not carried over: ${fate.leftOut}.` : [],
  )
  if (others.length > 0) warnings.push(`These settings in ${fileName} were not read: ${someOf(others)}.`)
  if (mode.wantsSandbox && result.config.sandbox.kind === 'sbx' && !findProgram('sbx'))
    warnings.push(
      `${fileName} asks for a Docker sandbox, and sbx is not installed, so no run will start. Install Docker Sandboxes, or choose another sandbox.kind in config.json.`,
    )
  const carried = fates.flatMap((fate) => ('carried' in fate ? `${fate.key}: ${fate.carried}` : []))
  return {carried: carried.length > 0 ? [`from ${fileName}`, ...carried] : [], warnings}
}

function fateOf(key: string, mode: RalphMode, {config, gates, quality}: Result): Fate {
  if (key === sandboxKey) return sandboxFate(mode, config)
  const value = mode.settings.get(key)
  if (value === undefined) return {leftOut: 'its value is not plain text, and the file is never run'}
  const unusable = (expected: string): Fate => ({leftOut: `"${oneLine(value)}" is not ${expected}`})
  if (gateKeys.includes(key)) return gateFate(value, gates)
  if (key === 'RALPH_CLI')
    return mode.agent ? compared('the agent', mode.agent, config.agents.build.agent) : unusable('a known agent')
  if (key === 'QUALITY_LEVEL')
    return mode.quality
      ? compared('the quality', mode.quality, quality)
      : unusable(`one of ${qualityLevels.join(', ')}`)
  const ours = limitKeys[key] ?? key
  if (!(ours in mode.limits)) return unusable('a whole number')
  return compared(ours, mode.limits[ours], valueAt(config, ...ours.split('.')))
}

function compared(name: string, wanted: unknown, actual: unknown): Fate {
  if (wanted === actual) return {carried: `${name} is ${actual}`}
  return {leftOut: `${name} is ${actual ?? 'not set'} here, and not ${wanted}`}
}

function gateFate(value: string, gates: readonly string[]): Fate {
  if (isOn.test(value) || isOff.test(value)) return {leftOut: 'it names no command, so check the list of gates'}
  if (gates.includes(value)) return {carried: `${oneLine(value)} is a gate`}
  return {leftOut: `the gates here do not include ${oneLine(value)}`}
}

function sandboxFate({settings, wantsSandbox}: RalphMode, {sandbox: {kind}}: Config): Fate {
  if (!wantsSandbox) return compared('sandbox.kind', 'none', kind)
  if (kind === 'none') return {leftOut: 'agents run with no sandbox until you set sandbox.kind to "sbx" in config.json'}
  const doubt = isOn.test(settings.get(sandboxKey) ?? '') ? '' : ', since the file does not plainly turn it off'
  return {carried: `sandbox.kind is ${kind}${doubt}`}
}
