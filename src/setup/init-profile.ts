import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {type ProjectProfile, profileIn, qualityLevels, qualityNamed, qualityRules} from '../model/project-profile'
import {oneLine} from '../model/text'
import {readDocument} from '../project/documents'
import type {Project} from '../project/locate'
import {pathFrom} from '../system/platform/paths'
import {askOneOf, askText} from './ask'

/** Flags come first, then answers, then what GUARDRAILS.md already says. */
export async function chooseProfile(project: Project, flags: ProjectProfile, asks: boolean): Promise<ProjectProfile> {
  const current = profileIn(readDocument(project, 'guardrails'))
  const purpose =
    flags.purpose ??
    (asks ? await askText('What is this project for, in a sentence?', current.purpose) : current.purpose)
  const quality = flags.quality ?? (asks ? await askForQuality(current.quality) : current.quality)
  return {purpose: oneLine(purpose ?? ''), quality, constitution: findConstitution(project)}
}

async function askForQuality(current: ProjectProfile['quality']): Promise<ProjectProfile['quality']> {
  const levels = qualityLevels.map((value) => ({value, name: `${value}: ${qualityRules[value]}`}))
  return qualityNamed(await askOneOf('Quality level', [{value: '', name: 'leave it open'}, ...levels], current))
}

function findConstitution({dir, repository}: Project): string | undefined {
  const file = [dir, repository?.root ?? dir]
    .map((root) => join(root, '.specify/memory/constitution.md'))
    .find(existsSync)
  return file && pathFrom(dir, file)
}
