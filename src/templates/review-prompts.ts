import type {Cause} from '../model/outcome'
import {nameOf, type PlacedTask, type Spec, titleOf} from '../model/plan'
import {cut} from '../model/text'
import {briefingSection, describeTask, fenced, renderPrompt} from './prompts'
import auditSource from './prompts/audit.md.hbs'
import reviewSource from './prompts/review.md.hbs'

interface Setting {
  specPath?: string
  guardrails: string
  /** Why the last reviewer's answer was no verdict. */
  failure?: Cause
}

const longestDiff = 80_000

/** It holds none of the builder's words. */
export function reviewPrompt(input: Setting & {placed: PlacedTask; flags: readonly string[]; diff: string}): string {
  const {placed, flags, diff} = input
  const variables = {
    task: describeTask(placed),
    flags,
    diff: fenced(cut(diff, longestDiff)),
    isCut: diff.length > longestDiff,
  }
  return render(reviewSource, input, variables)
}

export function auditPrompt(input: Setting & {spec: Spec}): string {
  const {spec, specPath} = input
  const criteria = spec.acceptanceCriteria
  const tasks =
    specPath || criteria?.length ? [] : spec.tasks.flatMap((task) => task.acceptanceCriteria ?? titleOf(task))
  return render(auditSource, input, {name: nameOf(spec), criteria, tasks})
}

function render(source: string, {specPath, guardrails, failure}: Setting, variables: object): string {
  return renderPrompt(source, {...variables, specPath, guardrails, briefing: briefingSection({failure})})
}
