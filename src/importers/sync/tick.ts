import {isDeepStrictEqual} from 'node:util'
import {applyEdits} from 'jsonc-parser'
import {unlessFails} from '../../model/problem'
import type {ImportedTask} from '../imported'
import {looksLikeJson} from '../json'
import {jsonMarks} from './json-marks'
import type {Mark} from './mark'
import {markdownMarks} from './markdown-marks'
import {yamlMarks} from './yaml-marks'

export interface TaskFile {
  name: string
  /** As it is on disk, with its BOM and its line ends. */
  text: string
  /** What `import` makes of this text, or of an edited one. */
  read: (text: string) => ImportedTask[]
}

/**
 * Marks the tasks at these places in the list as done. An edit counts only if the importer then reads the same list
 * with just those tasks done, so a look-alike is never ticked.
 */
export function tick({name, text, read}: TaskFile, places: readonly number[]): {text: string; ticked: number[]} {
  const tasks = read(text)
  // An empty line in place of the BOM keeps the offsets, and troubles no parser.
  const marks = marksIn(name, text.replace(/^\uFEFF/, '\n')).map((mark) => ({...mark, words: lettersOf(mark.label)}))
  const candidatesFor = (place: number): Mark[] => {
    const title = lettersOf(tasks[place]?.title ?? '')
    return marks.filter(({words}) => words.includes(title)).sort((a, b) => a.words.length - b.words.length)
  }
  const edited = (chosen: Map<number, Mark>): string =>
    applyEdits(
      text,
      [...chosen.values()].flatMap(({edits}) => edits),
    )
  const holds = (chosen: Map<number, Mark>): boolean => {
    const expected = tasks.map((task, place) => gist(chosen.has(place) ? {...task, status: 'completed'} : task))
    return isDeepStrictEqual(
      unlessFails(() => read(edited(chosen)).map(gist)),
      expected,
    )
  }

  // Mostly the best guess is right for every task, which one reading shows.
  let chosen = new Map(
    places.flatMap((place) =>
      candidatesFor(place)
        .slice(0, 1)
        .map((mark) => [place, mark] as const),
    ),
  )
  if (!holds(chosen)) {
    chosen = new Map()
    for (const place of places) {
      const mark = candidatesFor(place).find((candidate) => holds(new Map(chosen).set(place, candidate)))
      if (mark) chosen.set(place, mark)
    }
  }
  return {text: edited(chosen), ticked: [...chosen.keys()]}
}

function marksIn(name: string, text: string): Mark[] {
  if (looksLikeJson({name, text})) return jsonMarks(text)
  if (/\.ya?ml$/i.test(name)) return yamlMarks(text)
  const frontMatter = text.match(/^\s*---\r?\n.*?\n(?=---)/s)?.[0]
  return [...(frontMatter || /^tasks:/m.test(text) ? yamlMarks(frontMatter ?? text) : []), ...markdownMarks(text)]
}

function gist({id, title, status}: ImportedTask): unknown[] {
  return [id, title, status]
}

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '')
}
