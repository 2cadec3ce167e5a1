import {quoteMarkers} from '../model/markers'
import {briefingSection} from './prompts'
import carryOnSource from './prompts/carry-on.md.hbs'
import verdictSource from './prompts/verdict.md.hbs'
import {template} from './render'

/** It holds the whole prompt, since some programs silently begin a new session for an id that they do not know. */
export function carryOnPrompt(prompt: string): string {
  return template<object>(carryOnSource)({prompt})
}

export function verdictPrompt(hints: readonly string[]): string {
  return quoteMarkers(template<object>(verdictSource)({hints, briefing: briefingSection({hints})}))
}
