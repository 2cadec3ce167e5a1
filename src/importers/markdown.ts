import {cut, oneLine} from '../model/text'
import {type ImportedTask, type Importer, maxContext, maxTitle} from './imported'
import {looksLikeJson} from './json'
import {criteriaIn, isCriterion} from './markdown-checklists'
import {type Box, type Outline, outlineOf} from './markdown-outline'
import {openSpecChangeOf} from './openspec'

const idShape = String.raw`T\d+[a-z]?|(?:US|TASK)-\d+|\d+(?:\.\d+)+[a-z]?`
const leadingId = new RegExp(String.raw`^(\*\*)?(?:Task )?(${idShape}|\d+(?=[.):]))[.):]?(\*\*)?:?\s+(?:[-–—]\s+)?`)
const leadingTags = /^(?:\[(?:P|US\d+)\]\s*)+/
const boldLead = /^\*\*([^*]+?):?\*\*(?:$|\s*[:–—]|\s+-\s|(?<=[:.]\*\*)\s)/
const dependencyNote = /\bdepends on:?([^)\n]*)/gi
const completedHeading = /^\P{L}*(?:recently )?(?:completed?|done|finished)\b/iu
const priorityWords = [
  /\b(?:critical|urgent|highest|top)\b/i,
  /\bhigh\b/i,
  /\b(?:medium|normal)\b/i,
  /\blow(?:est)?\b/i,
]

/** Checkbox lists: ralph-tasks.md, fix_plan.md, IMPLEMENTATION_PLAN.md, and the tasks.md of Spec Kit and Kiro. */
export const markdownImporter: Importer = (source) => {
  if (looksLikeJson(source)) return undefined
  const outline = outlineOf(source)
  // OpenSpec counts every box as a task.
  const checks = new Set(openSpecChangeOf(source) ? [] : outline.boxes.filter(isCriterion))
  const boxes = outline.boxes.filter((box) => textOf(box) && !checks.has(box))
  // Where boxes only say how to tell that a step worked, the work is in the prose and needs planning.
  if (boxes.length === 0) return undefined
  const tasks = withPriorities(withoutRepeats(boxes))
  return {
    format: 'checkbox list',
    name: outline.title,
    context: contextOf(outline),
    criteria: criteriaIn([...checks]),
    tasks: linked(tasks),
  }
}

function textOf({line, detail}: Box): string {
  return `${line.replace(/<!--.*?-->/g, '').trim()}\n${detail}`.trim()
}

function taskOf(box: Box): ImportedTask {
  const whole = textOf(box)
  const [prefix = '', opensBold, id, closesBold] = whole.match(leadingId) ?? []
  const tagged = whole.slice(prefix.length)
  const tags = tagged.match(leadingTags)?.[0] ?? ''
  const text = (opensBold && !closesBold ? '**' : '') + tagged.slice(tags.length)
  const [line = ''] = text.split('\n')
  const title = cut(oneLine(line.match(boldLead)?.[1] ?? line.replace(/(?<!\S)\*\*([^*]+)\*\*/g, '$1')), maxTitle)
  const extra = Object.entries({
    section: box.headings.length > 1 ? box.headings.at(-1) : undefined,
    story: tags.match(/US\d+/)?.[0],
    optional: box.isOptional,
  }).filter(([, value]) => value)
  return {
    id,
    title: title || oneLine(whole),
    description: [title, `**${title}**`].includes(text.replace(/\p{Zs}/gu, ' ')) ? undefined : text,
    status: box.isTicked ? 'completed' : 'pending',
    extra: extra.length > 0 ? Object.fromEntries(extra) : undefined,
  }
}

/** Agents copy what they finish to a Completed section, and leave the original where it was. */
function withoutRepeats(boxes: Box[]): Box[] {
  const keyOf = (box: Box): string => taskOf(box).title.toLowerCase()
  const isLogged = (box: Box): boolean => box.isTicked && box.headings.some((text) => completedHeading.test(text))
  if (!boxes.some(isLogged)) return boxes
  const seen = new Set(boxes.filter((box) => !isLogged(box)).map(keyOf))
  return boxes.filter((box) => {
    if (!isLogged(box)) return true
    const key = keyOf(box)
    const isNew = !seen.has(key)
    seen.add(key)
    return isNew
  })
}

/** A section that names no priority stays behind the one before it. */
function withPriorities(boxes: Box[]): ImportedTask[] {
  const ranks = boxes.map(({headings}) => headings.map(rankOf).findLast((rank) => rank >= 0))
  let priority = ranks.some((rank) => rank !== undefined) ? 0 : undefined
  return boxes.map((box, index) => {
    priority = ranks[index] ?? priority
    return {...taskOf(box), priority}
  })
}

/** "High Priority" and "High" have a rank. "High scores" has none. */
function rankOf(heading: string): number {
  const named = heading.match(/\w+[ -]priority|priority:? \w+|^\P{L}*\w+\P{L}*$/giu)?.join(' ') ?? ''
  return priorityWords.findIndex((word) => word.test(named))
}

/** An id that is used twice stays with its first task. "depends on T012" counts where the list has such a task. */
function linked(tasks: ImportedTask[]): ImportedTask[] {
  const owners = new Map(tasks.toReversed().map((task) => [task.id, task]))
  return tasks.map((task) => {
    const notes = (task.description ?? task.title).match(dependencyNote)?.join(' ') ?? ''
    const named = new Set(notes.match(new RegExp(idShape, 'g')))
    const dependsOn = [...named].filter((id) => id !== task.id && owners.has(id))
    const id = owners.get(task.id) === task ? task.id : undefined
    return {...task, id, dependsOn: dependsOn.length > 0 ? dependsOn : undefined}
  })
}

export function contextOf({title, notes}: Outline): string | undefined {
  const lines = notes.map(({heading, text}, index) =>
    heading && heading !== title && heading !== notes[index - 1]?.heading ? `\n${heading}:\n${text}` : text,
  )
  return cut(lines.join('\n').trim(), maxContext) || undefined
}
