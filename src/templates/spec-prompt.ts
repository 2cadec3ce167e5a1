import {quoteMarkers} from '../model/markers'
import type {Cause} from '../model/outcome'
import {briefOf, type Idea, mostQuestions} from '../model/spec-idea'
import source from './prompts/spec.md.hbs'
import {template} from './render'

interface SpecPrompt {
  idea: Idea
  /** For the questions, not yet the spec. */
  asking: boolean
  file: string
  folder: string
  guardrails: string
  hints: readonly string[]
  failure?: Cause
}

const render = template<object>(source)

export function specPrompt({idea, guardrails, ...rest}: SpecPrompt): string {
  return quoteMarkers(
    render({...rest, guardrails: guardrails.trim(), brief: briefOf(idea), unasked: !idea.answers, mostQuestions}),
  )
}
