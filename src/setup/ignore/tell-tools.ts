import {lstatSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {parse} from 'jsonc-parser'
import {type CheckerId, checkers} from '../../model/ignore-advice'
import {homeName, type Project, shown} from '../../project/locate'
import {unlessMissing, writeWhole} from '../../system/files'
import {pathFrom} from '../../system/platform/paths'
import type {AddedLine} from '../../ui/init-summary'
import {writeOutside} from '../outside-files'
import {withEntry, withLine} from './list-edit'
import {type Place, placesOf, valueAt} from './place'
import {tools, type Way} from './tools'

/** Tells each formatter and linter that the repository uses to skip our folder, or says how the user can. */
export function tellTools(
  project: Project,
  gates: readonly string[],
  local: boolean,
): {added: AddedLine[]; warnings: string[]} {
  const places = placesOf(project, gates)
  const added: AddedLine[] = []
  const warnings = new Set<string>()
  for (const id of Object.keys(tools) as CheckerId[]) {
    const {name, how} = checkers[id]
    for (const place of places) {
      const ways = tools[id](place, {local, places})
      if (!ways) continue
      const edits = ways.flatMap((way) => editFor(way, place, project) ?? [])
      if (edits.some(({text}) => text === undefined)) continue
      const edit = edits.find(({way}) => !local || way.kind === 'ours')
      if (edit?.text === undefined) {
        const why = local ? 'changes no tracked file in a local project' : 'cannot safely tell it not to'
        warnings.add(`${name} may check ${homeName}/, and \`init\` ${why}. To do so yourself, ${how}.`)
        continue
      }
      const {way, file, text} = edit
      if (way.kind === 'ours') writeWhole(file, text)
      else writeOutside(project, file, text)
      const entry = way.kind === 'list' ? `"${way.entry}" in ${way.path.join('.')}` : way.entry
      added.push({file: shown(file), entry, reader: name})
    }
  }
  return {added, warnings: [...warnings]}
}

interface Edit {
  way: Way
  file: string
  /** Undefined if the file says so already. */
  text?: string
}

/** Undefined where this way is not safe. */
function editFor(way: Way, place: Place, project: Project): Edit | undefined {
  const file = join(way.kind === 'ours' ? project.home : place.dir, way.file)
  // A link often leads to .gitignore, where the line would keep the plan out of git.
  if (lstatSync(file, {throwIfNoEntry: false})?.isFile() === false) return undefined
  const bytes = unlessMissing(() => readFileSync(file)) ?? Buffer.alloc(0)
  const present = bytes.toString()
  if (!bytes.equals(Buffer.from(present))) return undefined
  const lines = present.split('\n').map((line) => line.trim())

  if (way.kind === 'ours') {
    // A config there is ours from before, or the user's own choice.
    const isTold = way.file === '.gitignore' ? lines.includes(way.entry) : present.trim() !== ''
    return {way, file, text: isTold ? undefined : withLine(present, way.entry)}
  }
  const names = [homeName, pathFrom(place.dir, project.home)]
  const isOurFolder = (pattern: unknown): boolean =>
    names.includes(String(pattern).replace(/^(\*\*\/|\.?\/)|\/\*{0,2}$/g, ''))
  const entries = way.kind === 'line' ? lines : [valueAt(parse(present.trim()), ...way.path)].flat()
  if (entries.some(isOurFolder)) return {way, file}
  const text = way.kind === 'line' ? withLine(present, way.entry) : withEntry(present, way.path, way.entry, way.layout)
  return text === undefined ? undefined : {way, file, text}
}
