import type {JSX} from 'preact'
import {memo} from 'preact/compat'
import {useEffect} from 'preact/hooks'
import type {Group, TaskEntry} from '../page-data'
import {feedbackOf} from './feedback'
import type {Notebook} from './use-notes'

const headings: Record<Group, string> = {
  needs: 'Needs you',
  look: 'Worth a look',
  done: 'Done',
  open: 'Still to build',
  skipped: 'Skipped or undone',
  earlier: 'Done in other runs',
}

export function linkTo(taskId: string): string {
  return `#${new URLSearchParams({task: taskId})}`
}

interface Props {
  tasks: readonly TaskEntry[]
  selectedId: string | undefined
  notebook: Notebook
}

export function TaskList({tasks, selectedId, notebook}: Props): JSX.Element {
  useEffect(() => {
    if (selectedId) document.querySelector('.tasks [aria-current=true]')?.scrollIntoView({block: 'nearest'})
  }, [selectedId])
  const isRead = ({id, version}: TaskEntry): boolean => notebook.of(id).read === version

  // One flat list, so that a task which moves to another group keeps its element.
  const rows = tasks.flatMap((task, index) => {
    const marks = {
      isSelected: task.id === selectedId,
      isRead: isRead(task),
      hasUnsent: feedbackOf(notebook.of(task.id)) !== '',
    }
    const row = <Entry key={`task ${task.id}`} task={task} {...marks} />
    if (tasks[index - 1]?.group === task.group) return row
    const members = tasks.filter(({group}) => group === task.group)
    const read = members.filter(isRead).length
    return [
      <h2 key={task.group}>
        {headings[task.group]} <span>{read > 0 ? `${read} of ${members.length} read` : members.length}</span>
      </h2>,
      row,
    ]
  })
  return (
    <nav class="tasks" aria-label="Tasks">
      {rows}
    </nav>
  )
}

/** Drawn again only when it has changed, so that typing stays quick beside a thousand tasks. */
const Entry = memo(
  ({
    task,
    isSelected,
    isRead,
    hasUnsent,
  }: {task: TaskEntry} & Record<'isSelected' | 'isRead' | 'hasUnsent', boolean>) => (
    <a href={linkTo(task.id)} class={`entry ${task.tone} ${isRead ? 'read' : ''}`} aria-current={isSelected}>
      <span class="entry-title">{task.title}</span>
      <span class="faint">
        {[task.id, ...task.signs, isRead && 'read'].filter(Boolean).join(' · ')}
        {hasUnsent && <span class="unsent"> · unsent</span>}
      </span>
    </a>
  ),
)
