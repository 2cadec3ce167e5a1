import {isDeepStrictEqual} from 'node:util'
import {Problem} from './problem'
import type {TaskFields} from './task-edit'

const headings = ['Title', 'Description', 'Criteria', 'Verify', 'Depends on']
const heading = new RegExp(`^##[ \\t]*(${headings.join('|')}):?[ \\t]*$`, 'i')
const bullet = /^[-*+](?:[ \t]|$)/

/** A task as Markdown, in which no text needs quoting. */
export function writeForm(taskId: string, fields: TaskFields): string {
  const bodies = [
    escaped(fields.title),
    escaped(fields.description),
    ...[fields.acceptanceCriteria, fields.verify, fields.dependsOn].map((items) =>
      items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n'),
    ),
  ]
  const help = `<!--
Editing ${taskId.replaceAll('-->', '')}. Save and close to apply. Empty the file to cancel.
Keep the five headings. The last three take lists, with "- " before each item.
Verify lists shell commands that must pass. Depends on lists ids.
-->
`
  const sections = headings.map((name, index) => `## ${name}\n${bodies[index] ? `\n${bodies[index]}\n` : ''}`)
  return [help, ...sections].join('\n')
}

/** Only what differs from `before`, so that the form's layout alters no field that the user left alone. */
export function changesInForm(text: string, before: TaskFields): Partial<TaskFields> {
  const untouched = new Map(Object.entries(readForm(writeForm('', before))))
  const entries = Object.entries(readForm(text))
  return Object.fromEntries(entries.filter(([key, value]) => !isDeepStrictEqual(value, untouched.get(key))))
}

function readForm(text: string): TaskFields {
  const refuse = (fault: string): Problem => new Problem(`The form ${fault}.`, 'Nothing was changed.')
  const sections = new Map<string, string[]>()
  const preamble: string[] = []
  let section = preamble
  for (const line of text.split(/\r\n?|\n/)) {
    const name = line.match(heading)?.[1]?.toLowerCase()
    if (!name) section.push(line)
    else if (sections.has(name)) throw refuse(`has the heading "${line.trim()}" twice`)
    else {
      section = []
      sections.set(name, section)
    }
  }
  const [title = [], description = [], criteria = [], verify = [], needs = []] = headings.map((name) => {
    const lines = sections.get(name.toLowerCase())
    if (!lines) throw refuse(`lacks the heading "## ${name}"`)
    return lines
  })
  if (!/^\s*(<!--[\s\S]*-->\s*)?$/.test(preamble.join('\n'))) throw refuse('has text above its first heading')
  return {
    title: proseOf(title),
    description: proseOf(description),
    acceptanceCriteria: itemsOf(criteria),
    verify: itemsOf(verify),
    dependsOn: itemsOf(needs).flatMap(idsIn),
  }
}

export function idsIn(list: string): string[] {
  return list.split(/[,\n]/).flatMap((id) => id.trim() || [])
}

function looksLikeHeading(line: string): boolean {
  return heading.test(line.replace(/^\\+/, ''))
}

function escaped(prose: string): string {
  return prose.replace(/^.+$/gm, (line) => (looksLikeHeading(line) ? `\\${line}` : line))
}

function proseOf(lines: readonly string[]): string {
  const plain = lines.map((line) => (looksLikeHeading(line) ? line.slice(1) : line))
  return plain.join('\n').trim()
}

/** An indented line goes on with the item above it. Any other line starts one, with or without a bullet. */
function itemsOf(lines: readonly string[]): string[] {
  return lines
    .join('\n')
    .split(/\n(?=\S)/)
    .flatMap(
      (item) =>
        item
          .trim()
          .replace(bullet, '')
          .replace(/\n( {1,2}|\t)/g, '\n')
          .trim() || [],
    )
}
