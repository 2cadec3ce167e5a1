import type {RunContext} from '../../attempt/run-context'
import {reasonFor, type Verdict} from '../../attempt/tries'
import {rejected} from '../../model/outcome'
import {type Counts, countTasks, tasksOf} from '../../model/plan'
import type {PlanRequest, Receipt} from '../../model/requests'
import type {RunEnd} from '../../model/run-end'
import {specLacks} from '../../model/spec-form'
import {briefOf, type Idea, type Question, questionsSchema} from '../../model/spec-idea'
import {cli, count, shellWord} from '../../model/text'
import {readDocument} from '../../project/documents'
import {homeName, shown} from '../../project/locate'
import {addSpec} from '../../project/new-spec'
import {PlanEditor} from '../../project/plan-editor'
import {PlanStore} from '../../project/plan-store'
import {specsFolder} from '../../project/specs'
import {parseRecord, writeWhole} from '../../system/files'
import {pathFrom} from '../../system/platform/paths'
import {specPrompt} from '../../templates/prompts'
import type {Loop} from '../loop'
import {draftFile} from './draft-file'

type Unfinished = Exclude<Verdict, {kind: 'complete'}>

/** A run that drafts one file about an idea. */
abstract class SpecAuthor implements Loop {
  readonly opening = {done: 0, total: 1}
  protected written = ''

  constructor(
    protected readonly run: RunContext,
    protected readonly idea: Idea,
  ) {
    run.agents.for('plan')
  }

  abstract go(): Promise<RunEnd>

  counts(): Counts {
    return countTasks(tasksOf(new PlanStore(this.run.project).plan))
  }

  obey(request: PlanRequest): Receipt {
    const {project, hints, ourFiles} = this.run
    const save = project.repository ? writeWhole : ourFiles.save
    return PlanEditor.open(project, save, hints).apply(request)
  }

  protected draft(asking: boolean, faultIn: (text: string) => string | undefined): Promise<Verdict> {
    const {run, idea} = this
    const {project} = run
    // Only outside git does the agent work among our files, which are then guarded.
    if (!project.repository) run.ourFiles.watch()
    const name = asking ? 'draft-questions.json' : 'draft-spec.md'
    const file = `${homeName}/${name}`
    const folder = pathFrom(project.dir, specsFolder(project)) || '.'
    const guardrails = readDocument(project, 'guardrails')
    return draftFile(run, run, {
      id: idea.id,
      title: `${asking ? 'Find the open questions' : 'Write the spec'}: ${idea.title}`,
      name,
      prompt: (briefing) => specPrompt({idea, asking, file, folder, guardrails, ...briefing}),
      accept: (text) => {
        if (!text.trim()) return rejected('no-change', `Nothing was written to ${file}.`)
        this.written = text
        run.logs.keep(name, text)
        const fault = faultIn(text)
        return fault ? rejected('invalid-plan', `${file} ${fault}.`) : {kind: 'verified'}
      },
    })
  }

  protected endOf(verdict: Unfinished): RunEnd {
    if (verdict.kind === 'leave') return verdict.end
    return {
      reason: 'stuck',
      message: `No spec was written. ${reasonFor(verdict)}`,
      nextStep: 'Say more about the idea, and try again.',
    }
  }
}

export class Interviewer extends SpecAuthor {
  questions: Question[] = []

  async go(): Promise<RunEnd> {
    const verdict = await this.draft(true, (text) =>
      parseRecord(text, questionsSchema) ? undefined : 'is not JSON of the shape given above',
    )
    // An agent that asks by marker has still asked.
    if (verdict.kind === 'block' && verdict.isQuestion) this.questions = [{question: verdict.reason}]
    else if (verdict.kind === 'complete') this.questions = parseRecord(this.written, questionsSchema)?.questions ?? []
    else return this.endOf(verdict)
    const {length} = this.questions
    return {reason: 'done', message: `The agent has ${length > 0 ? count(length, 'question') : 'no questions'}.`}
  }
}

export class SpecWriter extends SpecAuthor {
  async go(): Promise<RunEnd> {
    const {run, idea} = this
    const verdict = await this.draft(false, (text) => {
      const lacks = specLacks(text, !idea.answers)
      return lacks.length > 0 ? `lacks ${lacks.join(', ')}` : undefined
    })
    if (verdict.kind !== 'complete') return this.keepingAnswers(this.endOf(verdict))
    const file = shown(addSpec(run.project, idea.id, this.written))
    const nextStep = `Read it${idea.answers ? '' : ', above all its assumptions'}, then run \`${cli} plan\`.`
    return {reason: 'done', message: `Wrote ${file}`, nextStep}
  }

  /** Nobody should have to answer twice. */
  private keepingAnswers(end: RunEnd): RunEnd {
    const {run, idea} = this
    if (!idea.answers?.length) return end
    const notes = shellWord(shown(run.logs.keep('answers.md', briefOf(idea))))
    const kept = `Your answers are kept: \`${cli} spec new -y --name ${idea.id} --from ${notes}\` starts from them.`
    return {...end, nextStep: [end.nextStep, kept].filter(Boolean).join(' ')}
  }
}
