import {cli, count, shellWord, someOf} from '../model/text'
import {dotted} from './figures'
import {type Line, type Tone, toned} from './print'

export interface ListedSpec {
  id: string
  name: string
  /** From the project's folder. */
  file: string | null
  state: 'unplanned' | 'changed' | 'in progress' | 'done'
  tasks: number
  done: number
  dependsOn: string[]
}

const tones: Record<ListedSpec['state'], Tone> = {
  unplanned: 'caution',
  changed: 'caution',
  'in progress': 'strong',
  done: 'good',
}

export function specListLines(specs: readonly ListedSpec[]): Line[] {
  if (specs.length === 0) return [`There are no specs. \`${cli} spec new "an idea"\` writes one.`]
  const width = Math.min(40, Math.max(...specs.map(({id}) => id.length)))
  return specs.map(({id, name, state, tasks, done, dependsOn}) => [
    `${id.padEnd(width)}  `,
    toned(tones[state], state.padEnd(13)),
    dotted(
      name,
      tasks > 0 && `${done} of ${count(tasks, 'task')}`,
      dependsOn.length > 0 && `after ${someOf(dependsOn)}`,
    ),
  ])
}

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
    ...changed.flatMap((id) => [
      `${id} stays: it has changed since it was planned. \`${cli} plan\` plans the change.`,
      `If the change needs no work, run \`${cli} archive --force --spec ${shellWord(id)}\`.`,
    ]),
  ]
}
