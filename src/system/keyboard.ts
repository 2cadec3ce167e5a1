import {spawnSync} from 'node:child_process'
import {isatty, ReadStream} from 'node:tty'
import {readText} from './files'

/**
 * Single keys from the terminal, for as long as we are its foreground job.
 *
 * Not Node's raw mode, which swallows Ctrl+C and Ctrl+Z, and whose reset at exit stops a job that has since been
 * put in the background.
 */
export class Keyboard {
  private held?: {input: ReadStream; settings: string}
  private usable = isatty(0)

  /** `keys` is what arrived at once: a key, an escape sequence, or a paste. */
  constructor(private readonly onKeys: (keys: string) => void) {}

  get listening(): boolean {
    return this.held !== undefined
  }

  /** Does nothing in a background job, which the system would stop for touching the terminal. */
  take(): void {
    if (this.held || !this.usable || !inForeground()) return
    const settings = stty('-g')
    this.usable = settings !== undefined && isatty(0) && stty('-icanon', '-echo', 'min', '1') !== undefined
    if (!this.usable || settings === undefined) return
    const input = new ReadStream(0)
    const giveUp = (): void => {
      this.usable = false
      this.release()
    }
    input.setEncoding('utf8').on('data', this.onKeys).on('error', giveUp).on('end', giveUp).unref()
    this.held = {input, settings}
  }

  release(): void {
    if (!this.held) return
    const {input, settings} = this.held
    this.held = undefined
    input.destroy()
    // Otherwise the shell has the terminal, and has set it to its own liking.
    if (inForeground()) stty(settings)
  }
}

function stty(...args: string[]): string | undefined {
  // Neither a second Ctrl+C nor losing the foreground just now may keep it from finishing.
  const script = 'trap "" INT TSTP TTOU; exec stty "$@"'
  const {status, stdout} = spawnSync('/bin/sh', ['-c', script, 'sh', ...args], {
    stdio: [0, 'pipe', 'ignore'],
    env: {PATH: `/bin:/usr/bin:${process.env.PATH}`},
    encoding: 'utf8',
  })
  return status === 0 ? stdout.trim() : undefined
}

function inForeground(): boolean {
  if (process.platform === 'linux') {
    const stat = readText('/proc/self/stat') ?? ''
    const [, , group, , , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return group !== undefined && group === foreground
  }
  const {stdout} = spawnSync('/bin/ps', ['-o', 'stat=', '-p', String(process.pid)], {encoding: 'utf8'})
  return stdout?.includes('+') === true
}
