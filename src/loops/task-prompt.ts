import {existsSync} from 'node:fs'
import {join, relative} from 'node:path'
import type {Config} from '../model/config'
import type {PlacedTask, Plan} from '../model/plan'
import {readDocument} from '../project/documents'
import {latestLearnings} from '../project/learnings'
import type {Project} from '../project/locate'
import {Progress} from '../project/progress'
import {specPath} from '../project/specs'
import {type BuildPrompt, buildPrompt} from '../templates/prompts'

type Circumstances = Pick<BuildPrompt, 'gates' | 'redGates' | 'parked' | 'failure' | 'hints'>

export function gatesOf(config: Config, plan: Plan): string[] {
  return config.qualityGates ?? plan.qualityGates ?? []
}

/** Read afresh for each attempt, so that an edit to GUARDRAILS.md takes effect during a run. */
export function taskPrompt(project: Project, placed: PlacedTask, circumstances: Circumstances): string {
  const path = specPath(project, placed.spec)
  return buildPrompt({
    placed,
    specPath: path && relative(project.dir, path),
    guardrails: readDocument(project, 'guardrails'),
    progress: new Progress(project).recent(3),
    learnings: latestLearnings(project),
    agentsFile: agentsFile(project),
    ...circumstances,
  })
}

function agentsFile({dir, repository}: Project): string | undefined {
  const file = [dir, repository?.root ?? dir]
    .map((folder) => join(folder, 'AGENTS.md'))
    .find((path) => existsSync(path))
  return file && relative(dir, file)
}
