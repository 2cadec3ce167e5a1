import cliTruncate from 'cli-truncate'
import {createLogUpdate} from 'log-update'
import {cut, oneLine} from '../model/text'
import type {RunView} from '../views/run-view'
import {signsOfStruggle} from '../views/struggle'
import {tryOf} from './event-lines'
import {countdown, progressBar, spending, struggleLines} from './figures'
import {type Line, paint, toned} from './print'

/** A few lines at the bottom of the terminal that are redrawn as a run goes on. */
export class LiveView {
  private readonly update = createLogUpdate(process.stdout, {showCursor: true})
  private readonly interval = setInterval(() => this.draw(), 500)
  private drawn = ''

  constructor(private readonly view: RunView) {}

  /** Lets `write` print lines that stay above the view. */
  above(write: () => void): void {
    this.erase()
    write()
    this.draw()
  }

  close(): void {
    clearInterval(this.interval)
    this.erase()
  }

  private erase(): void {
    this.update.clear()
    this.drawn = ''
  }

  private draw(): void {
    if (!this.view.started || this.view.ended) return
    const width = Math.max(10, (process.stdout.columns || 80) - 1)
    const frame = liveLines(this.view, width)
      .map((line) => cliTruncate(paint(line), width))
      .join('\n')
    if (frame !== this.drawn) this.update(frame)
    this.drawn = frame
  }
}

function liveLines(view: RunView, width: number): Line[] {
  const figures = ` ${view.done}/${view.total} · ${spending(view.elapsedMs(Date.now()), 0, view.usage.costUsd)}`
  const attempt = view.current?.started
  const detail = [attempt && tryOf(attempt), view.activity && oneLine(cut(view.activity, 500))]
    .filter(Boolean)
    .join(' · ')
  return [
    '',
    [...progressBar(view.done, view.total, Math.max(0, Math.min(24, width - 26))), figures],
    ...(attempt ? [[toned('strong', `▶ ${attempt.taskId}`), `  ${attempt.title}`]] : []),
    ...(view.waiting ? [toned('caution', countdown(view.waiting.agent, view.waiting.until))] : []),
    ...(detail ? [toned('faint', `  ${detail}`)] : []),
    ...struggleLines(signsOfStruggle(view)),
  ]
}
