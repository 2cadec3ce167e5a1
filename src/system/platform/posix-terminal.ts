import {spawnSync} from 'node:child_process'
import {isatty, ReadStream} from 'node:tty'
import type {Terminal} from './platform'

/**
 * Not Node's raw mode, which swallows Ctrl+C and Ctrl+Z, and whose reset at exit stops a job that has since been
 * put in the background.
 */
export function posixTerminal(inForeground: () => boolean): Terminal {
  return {
    inForeground,
    takeKeys() {
      const settings = stty('-g')
      if (settings === undefined || !isatty(0) || stty('-icanon', '-echo', 'min', '1') === undefined) return undefined
      const input = new ReadStream(0)
      const release = (): void => {
        input.destroy()
        // Otherwise the shell has the terminal, and has set it to its own liking.
        if (inForeground()) stty(settings)
      }
      return {input, release}
    },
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
