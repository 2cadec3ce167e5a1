import type {JSX} from 'preact'
import {useEffect, useLayoutEffect, useRef, useState} from 'preact/hooks'
import type {TaskNotes} from '../../model/review-notes'
import type {TaskEntry, TaskPage} from '../page-data'
import {server, textOf} from './client'
import {Diff} from './diff'
import {focusOn, useKeys} from './keys'
import {Reply} from './reply'
import type {EditNotes} from './use-notes'
import type {Requests} from './use-requests'

interface Props {
  task: TaskEntry
  revision: string
  /** By the user, and not as the first of the list. */
  wasChosen: boolean
  notes: TaskNotes
  edit: EditNotes
  requests: Requests
}

export function TaskView({task, revision, wasChosen, notes, edit, requests}: Props): JSX.Element {
  const {page, trouble} = useTaskPage(task.id, revision)
  const heading = useRef<HTMLHeadingElement>(null)
  useLayoutEffect(() => {
    if (wasChosen) heading.current?.focus()
  }, [wasChosen])
  const isRead = notes.read === task.version
  const toggleRead = (): void => edit(() => ({read: isRead ? null : task.version}))
  useKeys({r: toggleRead, d: () => focusOn('.line button, .file summary')})

  return (
    <main class="task">
      <div class="reading">
        <a class="back" href="#list">
          ‹ All tasks
        </a>
        <header>
          <h2 ref={heading} tabIndex={-1}>
            {task.title}
          </h2>
          <label class="check">
            <input type="checkbox" checked={isRead} onChange={toggleRead} /> Read
          </label>
          <p class="faint">
            <span class={`badge ${task.tone}`}>{task.label}</span> {page?.facts ?? task.id}
          </p>
        </header>
        {trouble && <p class="remark said bad">{trouble}</p>}
        {page && <Story page={page} />}
        {page?.files && <Diff taskId={task.id} files={page.files} comments={notes.comments} edit={edit} />}
      </div>
      <Reply task={task} notes={notes} edit={edit} requests={requests} />
    </main>
  )
}

/** What is shown stays until its successor has come, and is replaced only if that differs. */
function useTaskPage(taskId: string, revision: string): {page?: TaskPage; trouble?: string} {
  const [page, setPage] = useState<TaskPage>()
  const [trouble, setTrouble] = useState<string>()
  useEffect(() => {
    let isWanted = true
    server.task(taskId).then(
      (loaded) => {
        if (!isWanted) return
        setTrouble(undefined)
        setPage((shown) => (JSON.stringify(shown) === JSON.stringify(loaded) ? shown : loaded))
      },
      (error) => isWanted && setTrouble(textOf(error)),
    )
    return () => {
      isWanted = false
    }
  }, [taskId, revision])
  return {page, trouble}
}

function Story({page: {remarks, description, criteria, tries}}: {page: TaskPage}): JSX.Element {
  return (
    <div class="story">
      {remarks.map(({heading, text, tone}) => (
        <section key={heading} class={`remark ${tone}`}>
          <h3>{heading}</h3>
          <p class="said">{text}</p>
        </section>
      ))}
      <div class="more">
        {(description || criteria.length > 0) && (
          <details open={tries.length === 0}>
            <summary>What was asked</summary>
            <p class="said">{description}</p>
            <ul>
              {criteria.map((criterion) => (
                <li key={criterion}>{criterion}</li>
              ))}
            </ul>
          </details>
        )}
        {tries.length > 0 && (
          <details>
            <summary>Attempts: {tries.map(({outcome}) => outcome).join(', then ')}</summary>
            <ol>
              {tries.map(({outcome, tone, facts, reason, output}, position) => (
                <li key={position} class={tone}>
                  <b>{outcome}</b> <span class="faint">{facts}</span>
                  {reason && <p class="said">{reason}</p>}
                  {output && <pre>{output}</pre>}
                </li>
              ))}
            </ol>
          </details>
        )}
      </div>
    </div>
  )
}
