import {Interviewer, SpecWriter} from '../loops/plan/spec-author'
import {Problem} from '../model/problem'
import {type ExitCode, exitCodes} from '../model/run-end'
import type {Answer, Idea, Question} from '../model/spec-idea'
import {requireProject} from '../project/locate'
import {releaseLock} from '../project/lock'
import type {RunSettings} from '../run/session'
import {startRun} from './runs'

/** Two runs with the questions between them, so that the live view and the prompts never share the terminal. */
export async function writeSpec(
  idea: Idea,
  settings: RunSettings,
  ask?: (questions: readonly Question[]) => Promise<Answer[]>,
): Promise<ExitCode> {
  if (!idea.text) throw new Problem('A name alone is not an idea.', 'Describe the feature, or add --blank.')
  let answers: Answer[] | undefined
  if (ask) {
    let interviewer: Interviewer | undefined
    const exitCode = await startRun(settings, (run) => {
      interviewer = new Interviewer(run, idea)
      return interviewer
    })
    if (exitCode !== exitCodes.done) return exitCode
    // Or the lock would go on naming a run that is over, and no other command could reach the next.
    releaseLock(requireProject())
    answers = await ask(interviewer?.questions ?? [])
  }
  return startRun(settings, (run) => new SpecWriter(run, {...idea, answers}))
}
