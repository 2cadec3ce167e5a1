import {mkdirSync, statSync, writeFileSync} from 'node:fs'
import {join, parse} from 'node:path'
import {Problem} from '../model/problem'
import {type Idea, idFrom} from '../model/spec-idea'
import {cli, cut, oneLine} from '../model/text'
import {listFolder} from '../system/files'
import {builtInDocument} from '../templates/defaults'
import {type Project, pathOf, trustedFiles} from './locate'
import {PlanStore} from './plan-store'
import {specsFolder} from './specs'
import {readUserFile} from './user-file'

interface Wish {
  words?: string
  /** A file of notes. */
  from?: string
  name?: string
}

const mostNoteBytes = 200_000

/** Refuses bad input before an agent is paid. */
export function ideaFrom(project: Project, {words = '', from, name}: Wish): Idea {
  const text = [words.trim(), from === undefined ? '' : readNotes(from)].filter(Boolean).join('\n\n')
  const title = cut(oneLine(words) || (from ? parse(from).name : (name ?? '')), 100)
  if (!title) throw new Problem('There is no idea to start from.', `Try \`${cli} spec new "a shopping cart"\`.`)
  if (name === undefined) return {id: freeId(project, idFrom(title)), title, text}

  const id = name.replace(/\.md$/i, '')
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,59}$/u.test(id)) {
    throw new Problem(
      `"${name}" cannot be a spec's name.`,
      'Use up to 60 letters, digits and dashes, such as gift-cards.',
    )
  }
  if (freeId(project, id) !== id) throw new Problem(`There is already a spec "${id}".`, 'Choose another --name.')
  return {id, title, text}
}

/** Never over another spec, even one that appeared while the agent worked. Returns the file. */
export function addSpec(project: Project, id: string, text: string): string {
  const folder = specsFolder(project)
  const file = join(folder, `${freeId(project, id)}.md`)
  mkdirSync(folder, {recursive: true})
  writeFileSync(file, `${text.trim()}\n`, {flag: 'wx'})
  return file
}

/** From the user's own template, if they have one. */
export function addBlankSpec(project: Project, {id, title}: Idea): string {
  const [own] = [specsFolder(project), pathOf(project, 'specs')].flatMap(
    (folder) => readUserFile(join(folder, '_template.md')) || [],
  )
  const text = (own ?? builtInDocument('spec'))
    .replace(/^# .*/m, () => `# ${title}`)
    .replace(/^<!-- Copy this file.*-->\s*/m, '')
  return addSpec(project, id, text)
}

function readNotes(file: string): string {
  const stats = statSync(file, {throwIfNoEntry: false})
  const refuse = (why: string): Problem => new Problem(`${file} ${why}.`, 'Give --from a text file with your notes.')
  if (!stats || stats.isDirectory()) throw refuse('is not a file')
  if (stats.size > mostNoteBytes) {
    throw new Problem(`${file} is too large for a prompt.`, 'Name its path in the idea, and the agent will read it.')
  }
  const text = readUserFile(file)?.trim()
  if (!text) throw refuse('is empty')
  return text
}

/** Case does not tell files apart on every system. */
function freeId(project: Project, wanted: string): string {
  const files = listFolder(specsFolder(project)).flatMap((entry) => [entry, parse(entry).name])
  const planned = new PlanStore(trustedFiles(project)).plan.specs.map(({id}) => id)
  const taken = new Set([...files, ...planned].map((id) => id.toLowerCase()))
  let id = wanted
  for (let number = 2; taken.has(id.toLowerCase()); number += 1) id = `${wanted}-${number}`
  return id
}
