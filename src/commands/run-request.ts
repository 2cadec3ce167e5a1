import {resolve} from 'node:path'
import {Command, type Interfaces} from '@oclif/core'
import type {DryRun} from '../api/runs'
import type {BuildFlags} from '../model/build-flags'
import type {ConfigInput} from '../model/config'
import type {Mode} from '../model/events'
import type {Preview} from '../model/preview'
import {describeReferences, loadTemplate} from '../project/prompt-inputs'
import type {RunSettings} from '../run/session'
import type {UserTemplate} from '../templates/user-template'
import {estimateLines, parallelismLines} from '../ui/figures'
import {type Line, print, printJson, printWarnings, toned, verbatim} from '../ui/print'
import type {commitFlags, qualityFlags, runFlags, templateFlag} from './run-flags'

type RunFlagValues = Interfaces.InferredFlags<typeof runFlags>

/** What the shared flags say about a run. */
export function requestFrom(
  mode: Mode,
  flags: RunFlagValues & {detach?: boolean; goal?: boolean},
  extraArgs: readonly string[],
): RunSettings {
  return {
    mode,
    settings: settingsFrom(flags),
    agentOptions: {allowAll: !flags['no-allow-all'], plugins: !flags['no-plugins'], goal: flags.goal, extraArgs},
    references: describeReferences(flags.reference),
    display: flags,
    detach: flags.detach,
  }
}

export function workOptionsFrom(
  flags: Interfaces.InferredFlags<typeof commitFlags & typeof templateFlag & typeof qualityFlags>,
): {
  commit: boolean
  allowDirty: boolean
  noQuestions: boolean
  template?: UserTemplate
} {
  return {
    commit: !flags['no-commit'],
    noQuestions: flags['no-questions'],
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
      until: flags.until,
      maxQuota: flags['max-quota'],
      overage: flags['no-overage'] ? false : undefined,
      maxCostUsd: flags['max-cost'],
      maxTokens: flags['max-tokens'],
      timeout: flags.timeout,
      idleTimeout: flags['idle-timeout'],
    },
  }
}

/** The flags as they were typed, but with long names, and with paths that hold from any folder. */
export function typedFlags(
  known: Record<string, {type: string}>,
  tokens: readonly {flag?: string; input: string; type: string}[],
  agentArgs: readonly string[],
): BuildFlags {
  const flags = tokens.flatMap(({flag, input}) => {
    if (!flag) return []
    if (known[flag]?.type === 'boolean') return `--${flag}`
    return `--${flag}=${['reference', 'prompt-template'].includes(flag) ? resolve(input) : input}`
  })
  return agentArgs.length > 0 ? [...flags, '--', ...agentArgs] : flags
}

/** A command that hands what follows `--` to the agent. Its help says so. */
export abstract class RunCommand extends Command {
  static afterDashes = 'AGENT_ARGS'
  protected readonly agentArgs = this.argv.includes('--') ? this.argv.splice(this.argv.indexOf('--')).slice(1) : []
}

export function showDryRun({preview, warnings}: DryRun, json: boolean): void {
  printWarnings(warnings)
  if (json) printJson(preview)
  else print([...(preview.first ?? []), ...previewLines(preview)])
}

function previewLines({first, order, parallelism, estimate, prompt}: Preview): Line[] {
  if (prompt === null) return [first ? 'The plan has no open task.' : 'There is nothing to do.']
  return [
    toned('strong', 'Order of work'),
    ...order.map(({id, title}, index) => verbatim(`${String(index + 1).padStart(3)}. ${id}  ${title}`)),
    ...parallelismLines(parallelism),
    ...estimateLines(estimate),
    '',
    toned('strong', 'The next prompt'),
    verbatim(prompt.trimEnd()),
  ]
}
