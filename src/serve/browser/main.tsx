import {type JSX, render} from 'preact'
import {useEffect, useLayoutEffect, useRef, useState} from 'preact/hooks'
import type {Overview} from '../page-data'
import {KeyHelp, useKeys} from './keys'
import {RunHeader} from './run-header'
import {linkTo, TaskList} from './task-list'
import {TaskView} from './task-view'
import {type Notebook, useNotes} from './use-notes'
import {useOverview} from './use-overview'
import {useRequests} from './use-requests'

function Page(): JSX.Element {
  const {overview, trouble, refresh} = useOverview()
  const notebook = useNotes()
  const alert = trouble ?? notebook.trouble
  return (
    <>
      {alert && (
        <p class="trouble said bad" role="alert">
          {alert}
        </p>
      )}
      {overview && notebook.isLoaded && <Review overview={overview} notebook={notebook} refresh={refresh} />}
      <KeyHelp />
    </>
  )
}

function Review(props: {overview: Overview; notebook: Notebook; refresh(): Promise<void>}): JSX.Element {
  const {overview, notebook, refresh} = props
  const {tasks} = overview
  const linkedId = useLinkedTask()
  // The first task is chosen once, so that a live run never swaps the one that is being read.
  const firstId = useRef<string | undefined>(undefined)
  firstId.current ??= tasks[0]?.id
  const index = tasks.findIndex(({id}) => id === (linkedId ?? firstId.current))
  const task = tasks[index]
  const requests = useRequests(refresh)

  const step = (by: number): void => {
    const next = tasks[index + by]
    if (next) location.hash = linkTo(next.id)
  }
  useKeys({j: () => step(1), k: () => step(-1)})
  useEffect(() => {
    document.title = `${overview.project}: ${overview.headline}`
  }, [overview])

  return (
    <div class={linkedId === null ? 'review shows-list' : 'review shows-task'}>
      <RunHeader overview={overview} />
      <TaskList tasks={tasks} selectedId={task?.id} notebook={notebook} />
      {task ? (
        <TaskView
          key={task.id}
          task={task}
          revision={overview.revision}
          wasChosen={linkedId !== null}
          notes={notebook.of(task.id)}
          edit={notebook.editor(task.id)}
          requests={requests}
        />
      ) : (
        <main class="task">
          <a href="#list">{tasks.length > 0 ? 'Choose a task from the list.' : 'The plan has no tasks.'}</a>
        </main>
      )}
    </div>
  )
}

/** The address names the task, so that Back and a reload work. */
function useLinkedTask(): string | null {
  const read = (): string | null => new URLSearchParams(location.hash.slice(1)).get('task')
  const [taskId, setTaskId] = useState(read)
  useLayoutEffect(() => {
    const follow = (): void => setTaskId(read())
    addEventListener('hashchange', follow)
    return () => removeEventListener('hashchange', follow)
  })
  return taskId
}

render(<Page />, document.body)
