import {lstatSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {parse} from 'jsonc-parser'
import {type CheckerId, checkers} from '../../model/ignore-advice'
import {isTooDeep, valueAt} from '../../project/json-file'
import {homeName, type Project, shown} from '../../project/locate'
import {isText} from '../../project/user-file'
import {unlessMissing, writeWhole} from '../../system/files'
import {pathFrom} from '../../system/platform/paths'
import type {AddedLine} from '../../ui/init-summary'
import {writeOutside} from '../scaffold'
import {withEntry, withLine} from './list-edit'
import {type Place, placesOf} from './place'
import {type IgnoreRule, tools} from './tools'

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
      const edits = ways.flatMap((rule) => editFor(rule, place, project) ?? [])
      if (edits.some(({text}) => text === undefined)) continue
      const edit = edits.find(({rule}) => !local || rule.kind === 'ours')
      if (edit?.text === undefined) {
        const why = local ? 'changes no tracked file in a local project' : 'cannot safely tell it not to'
        warnings.add(`${name} may check ${homeName}/, and \`init\` ${why}. To do so yourself, ${how}.`)
        continue
      }
      const {rule, file, text} = edit
      if (rule.kind === 'ours') writeWhole(file, text)
      else writeOutside(project, file, text)
      const entry = rule.kind === 'list' ? `"${rule.entry}" in ${rule.path.join('.')}` : rule.entry
      added.push({file: shown(file), entry, reader: name})
    }
  }
  return {added, warnings: [...warnings]}
}

interface Edit {
  rule: IgnoreRule
  file: string
  /** Undefined if the file says so already. */
  text?: string
}

/** Undefined where this rule is not safe. */
function editFor(rule: IgnoreRule, place: Place, project: Project): Edit | undefined {
  const file = join(rule.kind === 'ours' ? project.home : place.dir, rule.file)
  // A link often leads to .gitignore, where the line would keep the plan out of git.
  if (lstatSync(file, {throwIfNoEntry: false})?.isFile() === false) return undefined
  const bytes = unlessMissing(() => readFileSync(file)) ?? Buffer.alloc(0)
  const present = bytes.toString()
  if (!isText(bytes) || (rule.kind === 'list' && isTooDeep(present))) return undefined
  const lines = present.split('\n').map((line) => line.trim())

  if (rule.kind === 'ours') {
    // A config there is ours from before, or the user's own choice.
    const isTold = rule.file === '.gitignore' ? lines.includes(rule.entry) : present.trim() !== ''
    return {rule, file, text: isTold ? undefined : withLine(present, rule.entry)}
  }
  const names = [homeName, pathFrom(place.dir, project.home)]
  const isOurFolder = (pattern: unknown): boolean =>
    names.includes(String(pattern).replace(/^(\*\*\/|\.?\/)|\/\*{0,2}$/g, ''))
  const entries = rule.kind === 'line' ? lines : [valueAt(parse(present.trim()), ...rule.path)].flat()
  if (entries.some(isOurFolder)) return {rule, file}
  const text =
    rule.kind === 'line' ? withLine(present, rule.entry) : withEntry(present, rule.path, rule.entry, rule.layout)
  return text === undefined ? undefined : {rule, file, text}
}
