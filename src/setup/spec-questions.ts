import type {Answer, Question} from '../model/spec-idea'
import {oneLine} from '../model/text'
import {askText} from './ask'

export async function askForAnswers(questions: readonly Question[]): Promise<Answer[]> {
  const answers: Answer[] = []
  for (const {question, suggestion} of questions) {
    answers.push({question, answer: await askText(oneLine(question), suggestion || undefined)})
  }
  return answers
}
