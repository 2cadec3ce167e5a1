import {asProblem, messageOf} from '../model/problem'
import type {Receipt, Request} from '../model/requests'
import {oneLine, printable, tail} from '../model/text'
import type {RunView} from '../views/run-view'
import {type Line, type Span, toned} from './print'

/** How keys reach the run. */
export interface RunHandle {
  ask(request: Request): Receipt | Promise<Receipt>
  /** Only a watcher can leave the run to itself. */
  leave?(): void
}

const escapeKey = '\x1b'
const eraseLineKey = '\x15'
const replyShownMs = 6000

/** What the keys of a live view mean, and the lines that say so. */
export class Controls {
  private mode: 'keys' | 'hint' | 'stop' = 'keys'
  private hint: string[] = []
  private reply?: {line: Line; until: number}

  constructor(
    private readonly view: RunView,
    private readonly run: RunHandle,
    public showsOutput: boolean,
  ) {}

  async press(keys: string): Promise<void> {
    this.reply = undefined
    if (this.mode === 'hint') return this.type(keys)
    if (this.mode === 'stop') {
      this.mode = 'keys'
      if (keys === 'y' || keys === 't') await this.ask({type: 'stop', afterTask: keys === 't'})
      return
    }
    // A paste equals none of these, so its letters do nothing.
    if (keys === 'h') this.mode = 'hint'
    if (keys === 's') this.mode = 'stop'
    if (keys === 'o') this.showsOutput = !this.showsOutput
    if (keys === 'q') this.run.leave?.()
    if (keys === 'p' || keys === 'r') await this.ask({type: keys === 'r' || this.paused ? 'resume' : 'pause'})
  }

  lines(width: number, now: number): Line[] {
    if (this.mode === 'hint') {
      return [
        [toned('strong', 'Hint: '), tail(this.hint.join(''), Math.max(2, width - 7)), toned('faint', '█')],
        legend({Enter: 'send to the next attempt', Esc: 'cancel'}),
      ]
    }
    if (this.mode === 'stop') {
      return [[toned('caution', 'Stop the run?  '), ...legend({y: 'now', t: 'after this task', Esc: 'no'})]]
    }
    return [
      ...(this.reply && now < this.reply.until ? [this.reply.line] : []),
      legend({
        p: this.paused ? 'resume' : 'pause',
        h: 'hint',
        o: this.showsOutput ? 'hide output' : 'show output',
        s: 'stop',
        ...(this.run.leave && {q: 'leave'}),
      }),
    ]
  }

  private get paused(): boolean {
    return this.view.hold === 'paused'
  }

  private async type(keys: string): Promise<void> {
    if (keys === escapeKey) this.mode = 'keys'
    if (keys === escapeKey || keys === eraseLineKey) this.hint = []
    if (keys.startsWith(escapeKey)) return
    for (const key of keys) {
      if (key === '\x7f' || key === '\b') this.hint.pop()
      else if (printable(key)) this.hint.push(key.replace(/\s/, ' '))
    }
    // A line break inside a paste is only a space.
    if (!/[\r\n]$/.test(keys)) return
    const text = this.hint.splice(0).join('').trim()
    this.mode = 'keys'
    if (text) await this.ask({type: 'hint', text})
  }

  private async ask(request: Request): Promise<void> {
    let line: Line
    try {
      line = oneLine((await this.run.ask(request)).message)
      // The run announces the other requests itself, in every view.
      if (request.type !== 'hint') return
    } catch (error) {
      line = toned('caution', oneLine(`${messageOf(error)} ${asProblem(error)?.nextStep ?? ''}`))
    }
    this.reply = {line, until: Date.now() + replyShownMs}
  }
}

function legend(meanings: Record<string, string>): Span[] {
  return Object.entries(meanings).flatMap(([key, meaning], index) => [
    toned('faint', index > 0 ? ' · ' : ''),
    toned('strong', key),
    toned('faint', ` ${meaning}`),
  ])
}
