import {formatVersion} from '../model/plan'
import {type ProjectProfile, profileIn, qualityRules} from '../model/project-profile'
import {template} from './render'
import config from './scaffold/config.json.hbs'
import guardrails from './scaffold/GUARDRAILS.md.hbs'
import gitattributes from './scaffold/gitattributes.hbs'
import gitignore from './scaffold/gitignore.hbs'
import plan from './scaffold/implementation.json.hbs'
import progress from './scaffold/PROGRESS.md.hbs'
import planPrompt from './scaffold/PROMPT_plan.md.hbs'
import spec from './scaffold/spec.md.hbs'

const sources = {planPrompt, guardrails, progress, spec}

export type Document = keyof typeof sources

/** What `init` writes, and what stands in when the file is missing. */
export function builtInDocument(document: Document, profile: ProjectProfile = {}): string {
  return template<object>(sources[document])({...profile, rule: profile.quality && qualityRules[profile.quality]})
}

interface ScaffoldFile {
  /** Below `.ralph-wiggum/`. */
  path: string
  text: string
  /** What becomes of a file that is already there. */
  existing: 'keep' | 'renew' | 'add-lines'
  /** For a file whose text depends on answers: whether an earlier `init` wrote all of it. */
  isUnedited?(present: string): boolean
}

export function scaffoldFiles(projectName: string, profile: ProjectProfile): ScaffoldFile[] {
  const render = (source: string): string =>
    template<object>(source)({version: formatVersion, quotedName: JSON.stringify(projectName)})
  return [
    {path: '.gitignore', text: render(gitignore), existing: 'add-lines'},
    {path: '.gitattributes', text: render(gitattributes), existing: 'add-lines'},
    {path: 'config.json', text: render(config), existing: 'keep'},
    {path: 'implementation.json', text: render(plan), existing: 'keep'},
    {path: 'PROGRESS.md', text: builtInDocument('progress'), existing: 'keep'},
    {path: 'PROMPT_plan.md', text: builtInDocument('planPrompt'), existing: 'renew'},
    {
      path: 'GUARDRAILS.md',
      text: builtInDocument('guardrails', profile),
      existing: 'renew',
      isUnedited: (present) => present === builtInDocument('guardrails', profileIn(present)),
    },
    {path: 'specs/_template.md', text: builtInDocument('spec'), existing: 'renew'},
  ]
}
