import {reasonFor} from '../../attempt/tries'
import {askReviewer} from '../../checks/review/ask-reviewer'
import {type AuditAnswer, awaitsAudit, listedCriteria, readAudit} from '../../model/audit'
import {buildCommand} from '../../model/build-flags'
import {warning} from '../../model/events'
import {rejected} from '../../model/outcome'
import {nameOf, type Spec} from '../../model/plan'
import {cannotPark, type RunEnd} from '../../model/run-end'
import {type Selection, specsInOrder} from '../../model/schedule'
import {cut, oneLine, someOf} from '../../model/text'
import {lastUsableDocument} from '../../project/documents'
import {pathOf} from '../../project/locate'
import {specPath, specPathFrom} from '../../project/specs'
import {readText} from '../../system/files'
import {auditPrompt} from '../../templates/review-prompts'
import type {BuildTools} from './build-tools'
import type {BuildSteering} from './steering'

/** Has finished specs checked against the code, and turns what is missing into tasks. */
export class Audits {
  /** The specs on which this run got no verdict, each with why. */
  private readonly unjudged = new Map<string, string>()

  constructor(
    private readonly tools: BuildTools,
    private readonly steering: BuildSteering,
  ) {}

  /** The plan calls a task completed a moment before its commit is made, hence `running`. */
  next(scope: Selection, running: ReadonlySet<string> = new Set()): Spec | undefined {
    const isBusy = (spec: Spec): boolean => [spec, ...spec.tasks].some(({id}) => running.has(id))
    return specsInOrder(this.tools.store.plan).find(
      (spec) =>
        (scope.spec ?? spec.id) === spec.id && awaitsAudit(spec) && !isBusy(spec) && !this.unjudged.has(spec.id),
    )
  }

  /** Returns why the run ends there, if it does. */
  async audit(spec: Spec, stop: AbortSignal): Promise<RunEnd | undefined> {
    const {run, project, store, workspace} = this.tools
    const tasks = spec.tasks.length
    const file = specPath(project, spec)
    const criteria = listedCriteria(spec, file && readText(file))
    let answer: AuditAnswer = []

    const tree = await workspace.treeFor(`audit-${spec.id}-${run.id}`)
    const verdict = await askReviewer(run, run.agents.for('review'), tree, {
      stop,
      role: 'audit',
      id: spec.id,
      title: nameOf(spec),
      prompt:
        async () =>
        ({failure}) =>
          auditPrompt({
            // Looked up again, since the user may have decided something meanwhile.
            spec: store.plan.specs.find(({id}) => id === spec.id) ?? spec,
            criteria,
            planPath: pathOf(project, 'plan'),
            specPath: specPathFrom(project, spec),
            guardrails: lastUsableDocument(project, 'guardrails'),
            failure,
          }),
      read({message}) {
        const read = readAudit(message, criteria)
        if (typeof read === 'string')
          return rejected('no-signal', 'The final message is not an audit of the shape asked for.', read)
        answer = read
        return {kind: 'verified'}
      },
    })
    const {stranded} = await tree.park('The audit ended.')

    if (stranded.length > 0) return cannotPark(`the audit of ${spec.id}`, stranded)
    if (verdict.kind === 'leave') return verdict.end
    if (verdict.kind === 'complete') this.record(spec.id, tasks, answer)
    else {
      const why = reasonFor(verdict)
      this.unjudged.set(spec.id, why)
      run.emit(warning(`The audit of ${spec.id} gave no verdict: ${cut(oneLine(why), 400)}`))
    }
    return undefined
  }

  /** A run that was asked for an audit and got none has not done all that it was asked. */
  shortfall(): RunEnd | undefined {
    if (this.unjudged.size === 0) return undefined
    const message = `Every task is done, but there is no verdict from the audit of ${someOf([...this.unjudged.keys()])}.`
    return {reason: 'stuck', message, nextStep: `Run \`${buildCommand(this.tools.flags, '--audit')}\` again.`}
  }

  private record(specId: string, tasks: number, answer: AuditAnswer): void {
    const {run, store} = this.tools
    const added = answer
      .filter(({verdict}) => verdict === 'missing')
      .map(({criterion, evidence, task}) => {
        const text = `${cut(task?.trim() || `Meet this criterion: ${criterion}`, 4000)}\n\nAn audit found: ${evidence}`
        return this.steering.add({type: 'add', text, spec: specId, criteria: [criterion]}, 'audit').taskId
      })
    // Looked up again, since adding a task rewrites the plan.
    const spec = store.plan.specs.find(({id}) => id === specId)
    if (!spec) return
    const round = (spec.audited?.rounds ?? 0) + 1
    store.updateSpec(spec, {audited: {rounds: round, tasks}})
    const criteria = answer.map(({task: _task, ...judgement}) => judgement)
    run.emit({type: 'spec-audited', specId, title: nameOf(spec), round, criteria, added})
  }
}
