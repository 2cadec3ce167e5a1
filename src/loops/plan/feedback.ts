import type {Decision} from '../../model/decisions'
import {isSettled, type Plan} from '../../model/plan'
import {Problem} from '../../model/problem'
import {cli, someOf} from '../../model/text'
import type {SpecFile} from '../../project/specs'

/** With a question, so that a builder who reads it knows that it was said of the plan. */
export function feedbackAsDecision(text: string): Decision {
  return {question: 'How should the plan be revised?', text}
}

export function specsToRevise(plan: Plan, files: readonly SpecFile[]): SpecFile[] {
  const open = openSpecIds(plan)
  const due = files.filter(({id}) => open.includes(id))
  if (due.length > 0) return due
  if (open.length > 0) throw new Problem(withoutFile(open), `Change those tasks with \`${cli} task edit ID\`.`)
  const nextStep = `Name a spec with --spec, or run \`${cli} plan\` first. \`${cli} spec list\` shows them.`
  throw new Problem('No spec has open tasks, so there is no plan to revise.', nextStep)
}

/** Says which open specs the feedback does not reach, if any. */
export function unrevisedNote(plan: Plan, due: readonly SpecFile[]): string | undefined {
  const left = openSpecIds(plan).filter((id) => !due.some((file) => file.id === id))
  return left.length > 0 ? withoutFile(left) : undefined
}

function openSpecIds({specs}: Plan): string[] {
  return specs.filter(({status, tasks}) => status !== 'skipped' && !tasks.every(isSettled)).map(({id}) => id)
}

function withoutFile(ids: readonly string[]): string {
  return `The planner cannot revise ${someOf(ids)}: it works only from a file in the specs' folder.`
}
