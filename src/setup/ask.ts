import type {DistinctQuestion} from 'inquirer'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import type {Answer, Question} from '../model/spec-idea'
import {oneLine} from '../model/text'
import {isTerminal} from '../ui/print'

export function canAsk(): boolean {
  return process.stdin.isTTY === true && isTerminal(process.stdout)
}

export function cancelled(): Problem {
  return new Problem('Cancelled.', 'Nothing was written.', exitCodes.stopped)
}

export async function askText(message: string, suggestion?: string): Promise<string> {
  return (await ask<string>({type: 'input', name: 'answer', message, default: suggestion})).trim()
}

export async function askSecret(message: string): Promise<string> {
  return (await ask<string>({type: 'password', name: 'answer', message, mask: true})).trim()
}

export function askYesOrNo(message: string, suggestion: boolean): Promise<boolean> {
  return ask({type: 'confirm', name: 'answer', message, default: suggestion})
}

/** A question that nobody may be there to see. Silence and Ctrl+C both mean no. */
export async function offer(message: string, seconds: number): Promise<boolean> {
  const {default: inquirer} = await import('inquirer')
  const signal = AbortSignal.timeout(seconds * 1000)
  try {
    return (await inquirer.createPromptModule({signal})([{type: 'confirm', name: 'answer', message}])).answer
  } catch (error) {
    if (error instanceof Error && ['AbortPromptError', 'ExitPromptError'].includes(error.name)) return false
    throw error
  }
}

export function askOneOf(
  message: string,
  choices: {name: string; value: string}[],
  suggestion?: string,
): Promise<string> {
  return ask({type: 'select', name: 'answer', message, choices, default: suggestion})
}

export function askSomeOf(message: string, values: readonly string[], ticked: readonly string[]): Promise<string[]> {
  const choices = values.map((value) => ({name: oneLine(value), value, checked: ticked.includes(value)}))
  return ask({type: 'checkbox', name: 'answer', message, choices})
}

async function ask<Answer>(question: DistinctQuestion): Promise<Answer> {
  const {default: inquirer} = await import('inquirer')
  try {
    return (await inquirer.prompt([question])).answer
  } catch (error) {
    throw error instanceof Error && error.name === 'ExitPromptError' ? cancelled() : error
  }
}

export async function askForAnswers(questions: readonly Question[]): Promise<Answer[]> {
  const answers: Answer[] = []
  for (const {question, suggestion} of questions) {
    answers.push({question, answer: await askText(oneLine(question), suggestion || undefined)})
  }
  return answers
}
