import {openQuestions} from '../model/decisions'
import {Problem} from '../model/problem'
import {oneLine} from '../model/text'
import {requireProject} from '../project/locate'
import {releaseLock} from '../project/lock'
import {PlanStore} from '../project/plan-store'
import {askText, offer} from '../setup/ask'
import {steer, type Warn} from './steer'

/** So that `plan && build` goes on when the user has already left. */
const patienceSeconds = 60

/** Offers to take the answers to the planner's open questions. Each is kept as soon as it is given. */
export async function settleQuestions(
  specId: string | undefined,
  tell: (text: string) => void,
  warn: Warn,
): Promise<void> {
  const project = requireProject()
  const questions = openQuestions(new PlanStore(project).plan, specId).flatMap((open) => open.questions)
  if (questions.length === 0) return
  // A build in another terminal should not have to wait for the user.
  releaseLock(project)
  if (!(await offer(`Answer the planner now? (goes on by itself in ${patienceSeconds}s)`, patienceSeconds))) return
  tell('An empty answer leaves the question open, and the assumption stands.')
  for (const {id, question, assumption} of questions) {
    const text = await askText(oneLine(assumption ? `${question} (assumed: ${assumption})` : question)).catch(
      unlessCancelled,
    )
    if (text === undefined) return
    if (!text) continue
    const receipt = await steer({type: 'answer', taskId: id, text}, warn)
    releaseLock(project)
    tell(receipt.message)
  }
}

/** Ctrl+C ends the questions, and takes back neither the plan nor the earlier answers. */
function unlessCancelled(error: unknown): undefined {
  if (!(error instanceof Problem)) throw error
}
