import {cli, count} from '../model/text'
import type {Line} from './print'

export interface ArchiveSummary {
  dryRun: boolean
  archived: {id: string; tasks: number; folder: string}[]
  /** Built, but edited since. */
  changed: string[]
}

export function archiveLines({dryRun, archived, changed}: ArchiveSummary): Line[] {
  const verb = dryRun ? 'Would move' : 'Moved'
  const moved = archived.map(({id, tasks, folder}) => `${verb} ${id} with ${count(tasks, 'task')} to ${folder}`)
  return [
    ...(moved.length > 0 ? moved : ['No spec is finished.']),
    ...changed.map((id) => `${id} stays: it has changed since it was planned. \`${cli} plan\` plans the change.`),
  ]
}
