import {platform} from '../system/platform/current'
import {findProgram} from '../system/platform/find-program'
import {ask, clockOf, type Entry, failureOf, type Scheduler, tell} from './scheduler'

export const cron: Scheduler = {
  id: 'cron',
  provides: [],
  isUsable: () => findProgram('crontab') !== undefined,
  filesFor: (entry) => [{place: 'Your crontab', text: cronLine(entry)}],
  install: (entry) => tell('crontab', ['-'], Buffer.concat([without(entry.name), Buffer.from(cronLine(entry))])),
  has: (name) => tableLines().some((line) => isEntry(line, name) && !line.trimStart().startsWith('#')),
  remove(name) {
    if (cron.isUsable() && tableLines().some((line) => isEntry(line, name))) tell('crontab', ['-'], without(name))
  },
  warnings: () =>
    platform.processes.list().some(({name}) => /\bf?crond?$/.test(name))
      ? []
      : ['No cron daemon is to be seen, and without one nothing starts. `sudo service cron start` starts it.'],
}

export function cronLine(entry: Entry): string {
  const {hour, minute} = clockOf(entry)
  return `${minute} ${hour} * * * ${entry.command.map(cronWord).join(' ')} # ${entry.name}\n`
}

/**
 * Cron ends the command at a bare `%`. Some crons take the backslash off `\%` or halve `\\`, and some do not, so the
 * first stands outside the quotes and the second never occurs.
 */
function cronWord(word: string): string {
  if (/^[\w./-]+$/.test(word)) return word
  return `'${word.replace(/['%\\]/g, (sign) => (sign === '\\' ? "\\''" : `'\\${sign}'`))}'`
}

function isEntry(line: string, name: string): boolean {
  return line.trimEnd().endsWith(` # ${name}`)
}

function without(name: string): Buffer {
  const others = tableLines().filter((line) => !isEntry(line, name))
  return Buffer.from(others.map((line) => (line.endsWith('\n') ? line : `${line}\n`)).join(''), 'latin1')
}

/** With their line breaks, and in Latin-1, which keeps each byte. An unreadable table is never taken for an empty one. */
function tableLines(): string[] {
  const answer = ask('crontab', ['-l'])
  if (answer.ok) return answer.stdout.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? []
  if (/no crontab for|can't open .*no such file/i.test(answer.complaint)) return []
  throw failureOf('crontab', ['-l'], answer)
}
