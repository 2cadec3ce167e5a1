import {type Charter, qualityRules} from '../model/charter'
import {template} from './render'
import guardrails from './scaffold/GUARDRAILS.md.hbs'
import progress from './scaffold/PROGRESS.md.hbs'
import planPrompt from './scaffold/PROMPT_plan.md.hbs'
import spec from './scaffold/spec.md.hbs'

const sources = {planPrompt, guardrails, progress, spec}

export type Document = keyof typeof sources

/** What `init` writes, and what stands in when the file is missing. */
export function builtInDocument(document: Document, charter: Charter = {}): string {
  return template<object>(sources[document])({...charter, rule: charter.quality && qualityRules[charter.quality]})
}
