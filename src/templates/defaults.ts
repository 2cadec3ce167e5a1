import {type ProjectProfile, qualityRules} from '../model/project-profile'
import {template} from './render'
import guardrails from './scaffold/GUARDRAILS.md.hbs'
import progress from './scaffold/PROGRESS.md.hbs'
import planPrompt from './scaffold/PROMPT_plan.md.hbs'
import spec from './scaffold/spec.md.hbs'

const sources = {planPrompt, guardrails, progress, spec}

export type Document = keyof typeof sources

/** What `init` writes, and what stands in when the file is missing. */
export function builtInDocument(document: Document, profile: ProjectProfile = {}): string {
  return template<object>(sources[document])({...profile, rule: profile.quality && qualityRules[profile.quality]})
}
