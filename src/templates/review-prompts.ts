import type {Cause} from '../model/outcome'
import {nameOf, type PlacedTask, type Spec, titleOf} from '../model/plan'
import {cut} from '../model/text'
import {decisionsSection} from './decisions'
import {briefingSection, describeTask, fenced, neighboursOf, renderPrompt} from './prompts'
import auditSource from './prompts/audit.md.hbs'
import reviewSource from './prompts/review.md.hbs'

interface Setting {
  specPath?: string
  planPath: string
  guardrails: string
  /** Why the last reviewer's answer was no verdict. */
  failure?: Cause
}

interface Review extends Setting {
  placed: PlacedTask
  flags: readonly string[]
  diff: string
  hints: readonly string[]
  earlierObjection?: string
}

const longestDiff = 80_000

/** It holds none of the builder's words. */
export function reviewPrompt(input: Review): string {
  const {placed, flags, diff, hints, earlierObjection = ''} = input
  const variables = {
    task: describeTask(placed),
    neighbours: neighboursOf(placed),
    decisions: decisionsSection(placed.spec, input.planPath, placed.task.id),
    hints,
    flags,
    earlierObjection: fenced(cut(earlierObjection, 4000)),
    diff: fenced(cut(diff, longestDiff)),
    isCut: diff.length > longestDiff,
  }
  return render(reviewSource, input, variables)
}

export function auditPrompt(input: Setting & {spec: Spec; criteria: readonly string[]}): string {
  const {spec, specPath, criteria} = input
  const tasks =
    specPath || criteria.length ? [] : spec.tasks.flatMap((task) => task.acceptanceCriteria ?? titleOf(task))
  return render(auditSource, input, {
    name: nameOf(spec),
    criteria,
    tasks,
    decisions: decisionsSection(spec, input.planPath),
  })
}

function render(source: string, {specPath, guardrails, failure}: Setting, variables: object): string {
  return renderPrompt(source, {...variables, specPath, guardrails, briefing: briefingSection({failure})})
}
