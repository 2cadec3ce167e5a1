import {quoteMarkers} from '../model/markers'
import type {Cause} from '../model/outcome'
import {extraKeys, nameOf, type PlacedTask, type Spec, titleOf} from '../model/plan'
import {someOf} from '../model/text'
import buildSource from './prompts/build.md.hbs'
import planSource from './prompts/plan.md.hbs'
import {template} from './render'

export interface ParkedWork {
  branch: string
  /** False when it conflicts with what has landed since. */
  restored: boolean
}

export interface BuildPrompt {
  placed: PlacedTask
  specPath?: string
  guardrails: string
  gates: readonly string[]
  redGates: readonly Cause[]
  progress: readonly string[]
  learnings?: readonly string[]
  hints?: readonly string[]
  agentsFile?: string
  parked?: ParkedWork
  failure?: Cause
}

interface PlanPrompt {
  spec: Spec
  specPath: string
  planPath: string
  nextTaskId: string
  fixedIds: readonly string[]
  instructions: string
  guardrails: string
  gates: readonly string[]
  plannedSpecs: readonly string[]
  unplannedSpecs: readonly string[]
  hints?: readonly string[]
  failure?: Cause
}

const renderBuild = template<object>(buildSource)
const renderPlan = template<object>(planSource)
const mostNames = 60

export function buildPrompt({placed, specPath, guardrails, redGates, failure, ...rest}: BuildPrompt): string {
  const {spec, task} = placed
  const extra = extraKeys(placed)
  return quoteMarkers(
    renderBuild({
      ...rest,
      guardrails: guardrails.trim(),
      task: {
        id: task.id,
        title: titleOf(task),
        description: task.description === titleOf(task) ? '' : task.description,
        criteria: task.acceptanceCriteria,
        answers: task.answers,
        extra: extra.task.map(keyLine),
      },
      spec: {name: nameOf(spec), path: specPath, context: spec.context, extra: extra.spec.map(keyLine)},
      redGates: redGates.map(quoted),
      failure: failure && quoted(failure),
    }),
  )
}

export function planPrompt({spec, failure, ...input}: PlanPrompt): string {
  return quoteMarkers(
    renderPlan({
      instructions: input.instructions.trim(),
      guardrails: input.guardrails.trim(),
      gates: input.gates,
      hints: input.hints,
      planPath: input.planPath,
      spec: {
        id: spec.id,
        path: input.specPath,
        quotedId: JSON.stringify(spec.id),
        quotedFile: JSON.stringify(spec.file),
        quotedTaskId: JSON.stringify(input.nextTaskId),
      },
      replanning: spec.tasks.length > 0,
      fixed: someOf(input.fixedIds, mostNames),
      planned: someOf(input.plannedSpecs, mostNames),
      unplanned: someOf(input.unplannedSpecs, mostNames),
      failure: failure && quoted(failure),
    }),
  )
}

function keyLine([key, value]: [string, unknown]): string {
  return `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`
}

/** Output goes in a fence longer than any that it holds. */
function quoted({summary, detail}: Cause): {summary: string; detail: string} {
  const longest = (detail?.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return {summary, detail: detail?.trim() ? `${fence}\n${detail.trimEnd()}\n${fence}` : ''}
}
