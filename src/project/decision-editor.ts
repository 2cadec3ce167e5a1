import {
  answersOf,
  type Decision,
  decisionId,
  decisionsOf,
  hintAsDecision,
  questionsOf,
  recordDecision,
} from '../model/decisions'
import {isSettled, type Spec} from '../model/plan'
import {Problem} from '../model/problem'
import {cli, count, cut, oneLine, shellWord} from '../model/text'
import type {Hint, Hints} from './hints'
import type {PlanStore} from './plan-store'

/**
 * Keeps the plan's decisions in step with the hints that wait for a task. Such a hint is in both, because it has to
 * reach a run whose plan is on another branch.
 */
export class DecisionEditor {
  constructor(
    private readonly store: PlanStore,
    private readonly hints: Hints,
  ) {}

  /** Writes into this plan what was decided elsewhere, or under 2.0.0. */
  adopt(): void {
    const hints = this.hints.list()
    for (const spec of this.store.plan.specs) {
      const userDecisions = decisionsOf(spec, hints)
      if (userDecisions.length > (spec.userDecisions?.length ?? 0)) this.store.updateSpec(spec, {userDecisions})
    }
  }

  /** `id` is that of one of the spec's tasks, or its own. */
  hint(spec: Spec, id: string, text: string): string {
    const decision = hintAsDecision(spec, text, id)
    const kept = this.record(spec, decision)
    const task = spec.tasks.find((each) => each.id === id)
    if (task && isSettled(task)) return `${id} is already ${task.status}, so only later work hears this. ${kept}`
    this.hints.add(text, id)
    const heard = `Every attempt at ${id} gets the hint. ${kept}`
    if (!task?.verify?.length) return heard
    return `${heard}\nIts "verify" must still pass. If the hint goes against that, run \`${cli} task edit ${shellWord(id)}\`.`
  }

  /** Returns nothing unless `id` names a question of the planner's. */
  answerPlanner(id: string, text: string): string | undefined {
    for (const spec of this.store.plan.specs) {
      const asked = questionsOf(spec).find((question) => question.id === id)
      if (!asked) continue
      const kept = this.record(spec, {text, question: asked.question})
      if (text === asked.assumption) return kept
      return `${kept}\nIf it changes the tasks, first run \`${cli} plan --force --spec ${shellWord(spec.id)}\`.`
    }
    return undefined
  }

  drop(id: string): string {
    this.adopt()
    for (const spec of this.store.plan.specs) {
      const [dropped] = this.dropFrom(spec, (decision) => decisionId(spec, decision) === id)
      if (dropped) return `Dropped the decision ${id}: ${cut(oneLine(dropped.text), 200)}`
    }
    throw new Problem(`The plan has no decision "${id}".`, `\`${cli} task show TASK\` lists those of a task's spec.`)
  }

  /** Drops the hints that are waiting, or all those for one task, and the decisions that they made. */
  clearHints(taskId?: string): string {
    const waiting = this.hints.list().filter((hint) => (taskId ?? hint.taskId) === hint.taskId)
    const dropped = this.store.plan.specs.flatMap((spec) =>
      this.dropFrom(spec, (decision) =>
        taskId
          ? isHint(spec, decision, {text: decision.text, taskId})
          : waiting.some((hint) => isHint(spec, decision, hint)),
      ),
    )
    const others = this.hints.remove(({id}) => waiting.some((hint) => hint.id === id))
    return `Cleared ${count(dropped.length + others, 'hint')}.`
  }

  private record(spec: Spec, decision: Decision): string {
    this.store.updateSpec(spec, recordDecision(spec, decision))
    return `It is kept as the decision ${decisionId(spec, decision)} of ${spec.id}.`
  }

  /** The hint and the answer go first, since either would bring the decision back. */
  private dropFrom(spec: Spec, isUnwanted: (decision: Decision) => boolean): Decision[] {
    const all = decisionsOf(spec)
    const dropped = all.filter(isUnwanted)
    if (dropped.length === 0) return []
    this.hints.remove((hint) => dropped.some((decision) => isHint(spec, decision, hint)))
    for (const task of spec.tasks) {
      const unwanted = answersOf(task).map(isUnwanted)
      const answers = task.answers?.filter((_, index) => !unwanted[index])
      if (unwanted.includes(true)) this.store.updateTask(task.id, {answers})
    }
    const kept = all.filter((decision) => !dropped.includes(decision))
    this.store.updateSpec(spec, {userDecisions: kept.length > 0 ? kept : undefined})
    return dropped
  }
}

function isHint(
  spec: Spec,
  {text, question, taskId = spec.id}: Decision,
  hint: Pick<Hint, 'text' | 'taskId'>,
): boolean {
  return question === undefined && text === hint.text && taskId === hint.taskId
}
