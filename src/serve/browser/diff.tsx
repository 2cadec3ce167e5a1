import {Fragment, type JSX} from 'preact'
import {useMemo, useState} from 'preact/hooks'
import type {LineComment} from '../../model/review-notes'
import type {FileView, Hunk} from '../page-data'
import {server, textOf} from './client'
import {Line} from './diff-line'
import type {EditNotes} from './use-notes'

interface Commenting {
  comments: readonly LineComment[]
  edit: EditNotes
}

export function Diff({files, ...rest}: Commenting & {taskId: string; files: readonly FileView[]}): JSX.Element {
  return (
    <section class="diff" aria-label="Changes" onKeyDown={moveBetweenLines}>
      {files.length === 0 && <p class="faint">It changed no file.</p>}
      {files.map((file) => (
        <File key={`${file.added} ${file.removed} ${file.path}`} file={file} {...rest} />
      ))}
    </section>
  )
}

/** Tab stops once in each file, and the arrows reach every line. */
function moveBetweenLines(event: KeyboardEvent): void {
  const by = {ArrowDown: 1, ArrowUp: -1}[event.key]
  if (!by || !(event.target instanceof HTMLElement)) return
  const stops = [...document.querySelectorAll<HTMLElement>('.file summary, .file[open] .line button')]
  const index = stops.indexOf(event.target)
  if (index < 0) return
  event.preventDefault()
  stops[index + by]?.focus()
}

function File({taskId, file, comments, edit}: Commenting & {taskId: string; file: FileView}): JSX.Element {
  const [fetched, setFetched] = useState<Hunk[]>()
  const [excuse, setExcuse] = useState('Loading…')
  const {path, oldPath, added, removed, folded} = file
  const hunks = file.hunks ?? fetched
  const unfold = (): void => {
    if (hunks) return
    server.file(taskId, path).then(
      (whole) => (whole.hunks ? setFetched(whole.hunks) : setExcuse(`A ${whole.folded} file like this is not shown.`)),
      (error) => setExcuse(textOf(error)),
    )
  }
  const own = comments.filter((comment) => comment.path === path)
  // Typing redraws only the file that is commented on. `edit` is a new function each time, but does the same.
  const ownText = JSON.stringify(own)
  const lines = useMemo(
    () => hunks && <Lines path={path} hunks={hunks} comments={own} edit={edit} />,
    [path, hunks, ownText],
  )
  return (
    <details class="file" open={file.hunks !== null} onToggle={unfold}>
      <summary>
        <code class="path">{oldPath ? `${oldPath} → ${path}` : path}</code>
        {folded && <span class="badge idle">{folded}</span>}
        <span class="counts">
          <span class="good">+{added}</span> <span class="bad">−{removed}</span>
        </span>
      </summary>
      {lines ?? <p class="hunk said">{excuse}</p>}
      {hunks?.length === 0 && <p class="hunk">No line has changed.</p>}
    </details>
  )
}

function Lines({path, hunks, comments, edit}: Commenting & {path: string; hunks: readonly Hunk[]}): JSX.Element {
  const isNewFile = hunks[0]?.header.startsWith('@@ -0,0 ')
  return (
    <div class={isNewFile ? 'lines new-file' : 'lines'}>
      {hunks.map(({header, lines}) => (
        <Fragment key={header}>
          {!isNewFile && <p class="hunk">{header}</p>}
          {lines.map((line) => (
            <Line
              key={`${line.oldNumber} ${line.newNumber}`}
              {...{path, line, comments, edit}}
              isTabStop={line === hunks[0]?.lines[0]}
            />
          ))}
        </Fragment>
      ))}
    </div>
  )
}
