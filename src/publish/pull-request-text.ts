import {nameOf, type PlacedTask, type Status, titleOf} from '../model/plan'
import {proofOf} from '../model/proof'
import {cut, type Redact, redactDeep} from '../model/text'

export interface PullRequestText {
  title: string
  body: string
}

const opening = '<!-- ralph-wiggum: tasks -->'
const closing = '<!-- ralph-wiggum: end -->'
/** With titles of 100 characters, this stays within GitHub's 65,536. */
const mostTasks = 300
const verdicts: Record<Status, string> = {
  completed: 'done',
  skipped: 'skipped',
  blocked: 'blocked',
  failed: 'failed',
  pending: 'to do',
  in_progress: 'to do',
}

/** Titles and verdicts only: a reason may quote a gate or an agent, and a pull request may be public. */
export function pullRequestText(placed: readonly PlacedTask[], redact: Redact): PullRequestText {
  const names = new Set(placed.map(({spec}) => nameOf({...spec, name: spec.name && redact(spec.name)})))
  const lines = placed.slice(0, mostTasks).map(({task}) => {
    const title = asText(titleOf(redactDeep(task, redact)))
    const proof = proofOf(task)
    return `- [${task.status === 'completed' ? 'x' : ' '}] ${title}: ${verdicts[task.status]}${proof ? `, ${proof}` : ''}`
  })
  if (placed.length > mostTasks) lines.push(`- and ${placed.length - mostTasks} more`)
  return {
    title: cut([...names].join(', ') || 'Build the plan', 200),
    body: [opening, '', ...lines, '', closing].join('\n'),
  }
}

/** A list of its own, so that it leaves a build's in place. The prompt's first line is all that it gives away. */
export function loopText({id, title}: {id: string; title: string}, isMet: boolean): PullRequestText {
  const line = isMet ? `- [x] ${asText(title)}: done` : `- [ ] ${asText(title)}: to do`
  return {title, body: [`<!-- ralph-wiggum: ${id} -->`, '', line, '', closing].join('\n')}
}

/** Replaces our list, and keeps what people wrote around it. */
export function withList(present: string, list: string): string {
  const lines = present.split(/\r?\n/)
  const start = lines.indexOf(list.split('\n')[0] ?? opening)
  const end = lines.indexOf(closing, start)
  if (start === -1 || end === -1) return `${present.trimEnd()}\n\n${list}`.trimStart()
  return lines.toSpliced(start, end - start + 1, list).join('\n')
}

/** In a code span, a title mentions nobody, closes no issue and loads no image. */
function asText(title: string): string {
  return `\`${title.replaceAll('`', "'")}\``
}
