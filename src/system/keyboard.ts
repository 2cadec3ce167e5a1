import {isatty} from 'node:tty'
import {platform} from './platform/current'

/** Single keys from the terminal, for as long as we are its foreground job. */
export class Keyboard {
  private held?: {release(): void}
  private usable = isatty(0)

  /** `keys` is what arrived at once: a key, an escape sequence, or a paste. */
  constructor(private readonly onKeys: (keys: string) => void) {}

  get listening(): boolean {
    return this.held !== undefined
  }

  /** Does nothing in a background job, which the system would stop for touching the terminal. */
  take(): void {
    if (this.held || !this.usable || !platform.terminal.inForeground()) return
    const held = platform.terminal.takeKeys()
    const giveUp = (): void => {
      this.usable = false
      this.release()
    }
    held?.input.setEncoding('utf8').on('data', this.onKeys).on('error', giveUp).on('end', giveUp).unref()
    this.usable = held !== undefined
    this.held = held
  }

  release(): void {
    const {held} = this
    this.held = undefined
    held?.release()
  }
}
