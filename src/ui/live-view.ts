import cliTruncate from 'cli-truncate'
import {createLogUpdate} from 'log-update'
import {Keyboard} from '../system/keyboard'
import type {RunView} from '../views/run-view'
import type {Controls} from './controls'
import {liveLines, pastLines, titleOfRun} from './live-lines'
import {paint} from './print'

const saveTitle = '\x1b[22;0t'
const setTitle = (title: string): string => `\x1b]0;${title}\x07`
// Emptied first, for the terminals that keep no stack of titles.
const restoreTitle = `${setTitle('')}\x1b[23;0t`

/** A few lines at the bottom of the terminal that are redrawn as a run goes on, its title, and its keys. */
export class LiveView {
  private readonly update = createLogUpdate(process.stdout, {showCursor: true})
  private readonly interval = setInterval(() => this.refresh(), 500)
  private readonly keyboard = new Keyboard((keys) => {
    void this.controls.press(keys).then(() => this.draw())
    this.draw()
  })
  private drawn = ''
  private title?: string
  private closed = false

  constructor(
    private readonly view: RunView,
    private readonly controls: Controls,
    private readonly pastAttempts: number,
  ) {
    process.on('SIGTSTP', this.suspend).on('SIGCONT', this.onContinued).on('exit', this.close)
    this.keyboard.take()
  }

  /** Lets `write` print lines that stay above the view. */
  above(write: () => void): void {
    this.erase()
    write()
    this.draw()
  }

  readonly close = (): void => {
    this.closed = true
    clearInterval(this.interval)
    process.off('SIGTSTP', this.suspend).off('SIGCONT', this.onContinued).off('exit', this.close)
    this.releaseTerminal()
  }

  private readonly suspend = (): void => {
    this.releaseTerminal()
    // With no listener the signal has its usual effect, and `kill` returns once we are continued.
    process.off('SIGTSTP', this.suspend)
    process.kill(process.pid, 'SIGTSTP')
    process.on('SIGTSTP', this.suspend)
  }

  /** After a stop that we could not see coming, the shell has reset the terminal, and may have kept it. */
  private readonly onContinued = (): void => {
    this.keyboard.release()
    this.refresh()
  }

  private releaseTerminal(): void {
    this.keyboard.release()
    this.erase()
    if (this.title !== undefined) process.stdout.write(restoreTitle)
    this.title = undefined
  }

  private refresh(): void {
    this.keyboard.take()
    this.draw()
  }

  private erase(): void {
    this.update.clear()
    this.drawn = ''
  }

  private draw(): void {
    const {view} = this
    if (this.closed || !view.started || view.ended) return
    const title = titleOfRun(view)
    if (title !== this.title) process.stdout.write((this.title === undefined ? saveTitle : '') + setTitle(title))
    this.title = title

    const now = Date.now()
    const width = Math.max(10, (process.stdout.columns || 80) - 1)
    const present = [
      ...liveLines(view, width, now),
      ...(this.keyboard.listening ? this.controls.lines(width, now) : []),
    ]
    const spareRows = (process.stdout.rows || 24) - present.length - 4
    const frame = ['', ...pastLines(view, Math.min(this.pastAttempts, spareRows)), ...present]
      .map((line) => cliTruncate(paint(line), width))
      .join('\n')
    // log-update redraws only what differs, and loses the last lines when they move.
    if (frame.split('\n').length !== this.drawn.split('\n').length) this.erase()
    if (frame !== this.drawn) this.update(frame)
    this.drawn = frame
  }
}
