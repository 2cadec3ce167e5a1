import * as z from 'zod'
import {cut, oneLine} from './text'

export const mostQuestions = 5

const line = z.string().transform((text) => cut(oneLine(text), 500))
export const questionsSchema = z.object({
  questions: z
    .array(z.object({question: line.pipe(z.string().min(1)), suggestion: line.nullish()}))
    .transform((questions) => questions.slice(0, mostQuestions)),
})
export type Question = z.output<typeof questionsSchema>['questions'][number]

export interface Answer {
  question: string
  answer: string
}

/** A spec to be. */
export interface Idea {
  id: string
  title: string
  /** The user's words and notes. */
  text: string
  /** Missing when the user was not asked. */
  answers?: Answer[]
}

/** All that the user has said. */
export function briefOf({text, answers = []}: Idea): string {
  const exchanges = answers.map(
    ({question, answer}) => `Asked: ${question}\nThe user answered: ${answer || '(nothing, so decide it yourself)'}`,
  )
  return [text, ...exchanges].join('\n\n')
}

/** The first words, as a file name. */
export function idFrom(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['spec']
  return [...words.slice(0, 5).join('-')].slice(0, 40).join('').replace(/-$/, '')
}
