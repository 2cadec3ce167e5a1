import {template} from './render'
import guardrails from './scaffold/GUARDRAILS.md.hbs'
import progress from './scaffold/PROGRESS.md.hbs'
import planPrompt from './scaffold/PROMPT_plan.md.hbs'

const sources = {planPrompt, guardrails, progress}

export type Document = keyof typeof sources

/** What `init` writes, and what stands in when the file is missing. */
export function builtInDocument(document: Document): string {
  return template<object>(sources[document])({})
}
