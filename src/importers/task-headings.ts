import {cut, oneLine, someOf} from '../model/text'
import {type ImportedTask, type Importer, maxTitle} from './imported'
import {looksLikeJson} from './json'
import {contextOf} from './markdown'
import {criteriaIn, isCriterion} from './markdown-checklists'
import {type Box, type Heading, type Outline, outlineOf} from './markdown-outline'

interface Section extends Heading {
  kind: string
  label: string
  title: string
  /** The line after its last. */
  end: number
}

// "Task structure: notes" is no task, so a label that is a word counts only beside one that is a number or a letter.
const numbered =
  /^(task|iteration) +#?([^\s:]*\d[^\s:]*?|[a-z](?= *[:.–—-]))(?: *\([^)]*\))?(?: *[:–—]|[.)]? +-? *|\.?$)(.*)/i
const worded = /^(task|iteration) +([^:]+):(.*)/i
const doneMark = /^(?:✅|\[x\])\s*|\s*(?:✅(?: *(?:done|completed?))?|[([](?:done|completed?)[)\]])$/gi

/** The plans of ralphex and Superpowers, in which `### Task 1: title` is a task and the boxes below it are its steps. */
export const taskHeadingsImporter: Importer = (source) => {
  if (looksLikeJson(source) || !/^ {0,3}#{2,}.{1,12}(?:task|iteration)\s/im.test(source.text)) return undefined
  const outline = outlineOf(source)
  const sections = sectionsOf(outline)
  const isOutside = ({at}: {at: number}): boolean => !sections.some((section) => holds(section, at))
  const outside = outline.boxes.filter(isOutside)
  const strays = outside.filter((box) => !isCriterion(box) && !showsBox(box))
  const hasSteps = outside.length < outline.boxes.length
  // Headings with no steps may be a log of iterations, or the notes to a checkbox list.
  if (!hasSteps && (strays.length > 0 || !sections.some(({kind}) => kind === 'task'))) return undefined
  const notes = outline.notes.filter(isOutside)
  const open = someOf(strays.filter(({isTicked}) => !isTicked).map(({line}) => `"${cut(oneLine(line), 40)}"`))
  return {
    format: 'plan with Task headings',
    name: outline.title,
    context: contextOf({...outline, notes}),
    criteria: criteriaIn(outside),
    gates: notes.filter(({heading}) => /^validation commands:?$/i.test(heading ?? '')).flatMap(commandsIn),
    tasks: sections.map((section) => taskOf(section, outline)),
    warnings: open ? [`A box outside the Task sections is no task: ${open}.`] : [],
  }
}

function sectionsOf({headings, lines}: Outline): Section[] {
  const matching = (pattern: RegExp, heading: Heading): Section | undefined => {
    const [, kind, label = '', title = ''] =
      heading.text
        .replace(doneMark, '')
        .replace(/^\P{L}+/u, '')
        .match(pattern) ?? []
    if (!kind || heading.level === 1) return undefined
    return {...heading, kind: kind.toLowerCase(), label, title: title.trim(), end: lines.length}
  }
  const sure = headings.flatMap((heading) => matching(numbered, heading) ?? [])
  const levels = new Set(sure.map(({level}) => level))
  const deepestTask = sure.reduce((most, {kind, level}) => (kind === 'task' ? Math.max(most, level) : most), 0)
  const sections: Section[] = []
  let open: Section | undefined
  for (const heading of headings) {
    const found = matching(numbered, heading) ?? (levels.has(heading.level) ? matching(worded, heading) : undefined)
    // An iteration above tasks only groups them, and a task below a task is its step.
    const next = found?.kind === 'iteration' && found.level < deepestTask ? undefined : found
    if (open && heading.level > (next ? open.level : Math.max(2, open.level - 1))) continue
    if (open) open.end = heading.at
    open = next
    if (next) sections.push(next)
  }
  return sections
}

function taskOf(section: Section, {lines, boxes}: Outline): ImportedTask {
  const {kind, label, title, text, at, end} = section
  const steps = boxes
    .filter((box) => holds(section, box.at))
    .flatMap((box) => [box, ...box.inner])
    .filter((box) => !showsBox(box))
  const isDone = text.search(doneMark) >= 0 || (steps.length > 0 && steps.every(({isTicked}) => isTicked))
  const body = lines
    .slice(at + 1, end)
    .join('\n')
    .trim()
    .replace(/(?:^|\n\n)-{3,}$/, '')
    .trim()
  return {
    id: `${kind}-${label.replace(/\s+/g, '-')}`,
    title: cut(title || text.replace(doneMark, ''), maxTitle),
    description: [title.length > maxTitle && title, body].filter(Boolean).join('\n\n') || undefined,
    status: isDone ? 'completed' : 'pending',
  }
}

function holds({at, end}: Section, line: number): boolean {
  return line >= at && line < end
}

/** It explains the format. */
export function showsBox({line}: Pick<Box, 'line'>): boolean {
  return /(?<![\w\]])\[[ xX]\]/.test(line)
}

/** The code that a list item begins with, or the lines of a code block. */
function commandsIn({text}: {text: string}): string[] {
  if (!text.startsWith('```')) return text.match(/^(?:[-*+]|\d+\.)\s+(?:[\w ]+: *)?`([^`]+)`/)?.slice(1) ?? []
  const lines = text.replaceAll('\\\n', '').split('\n')
  return lines.map((line) => line.trim()).filter((line) => line && !/^(#|```)/.test(line))
}
