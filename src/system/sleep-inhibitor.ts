import {cli} from '../model/text'
import {findProgram} from './programs'
import type {Launch} from './supervise'

const inhibitors = {
  caffeinate: ['-i', '-s'],
  'systemd-inhibit': ['--what=idle:sleep', `--who=${cli}`, '--why=A run is under way'],
}

/** A command that keeps the machine awake until its stdin closes, if the machine has one. */
export function sleepInhibitor(): Pick<Launch, 'command' | 'args'> | undefined {
  for (const [name, args] of Object.entries(inhibitors)) {
    const command = findProgram(name)
    if (command) return {command, args: [...args, 'cat']}
  }
  return undefined
}
