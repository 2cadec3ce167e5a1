import {existsSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod'
import {unlessFails} from '../model/problem'
import {listFolder, readRecord, readText, writeWhole} from '../system/files'
import {findRepository} from '../system/repository'
import {digest, type Project, placeAt, userStateFolder} from './locate'

const knownSchema = z.object({
  dir: z.string(),
  repository: z.object({root: z.string(), gitDir: z.string(), commonDir: z.string()}).optional(),
})
type Known = z.infer<typeof knownSchema>

/** A file for each project, so that runs which start together need no lock. */
function folder(): string {
  return join(userStateFolder(), 'projects')
}

/** A home folder that cannot be written to is no reason not to run. */
export function noteProject({dir, repository}: Project): void {
  unlessFails(() => {
    const file = join(folder(), `${digest(dir)}.json`)
    const text = JSON.stringify({dir, repository})
    if (readText(file) !== text) writeWhole(file, text)
  })
}

/** The notes stay when a project goes, since its disk may only be unmounted. */
export function knownProjects(): Known[] {
  return listFolder(folder())
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readRecord(join(folder(), name), knownSchema) ?? [])
}

/** Undefined if it is gone. */
export function openKnown({dir, repository}: Known): Project | undefined {
  if (!existsSync(dir)) return undefined
  return placeAt(dir, repository && existsSync(repository.gitDir) ? repository : findRepository(dir))
}
