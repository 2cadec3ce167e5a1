import type {Diagnosis, Finding} from '../model/diagnosis'
import {count} from '../model/text'
import {type Line, toned} from './print'

const signs = {
  ok: toned('good', '✓ '),
  skipped: toned('faint', '- '),
  warning: toned('caution', '! '),
  error: toned('bad', '✗ '),
}
const nameWidth = 10

export function findingLines({check, level, message, fix}: Finding): Line[] {
  const [first = '', ...rest] = message.trim().split('\n')
  const indent = ' '.repeat(nameWidth + 2)
  return [
    [signs[level], toned('strong', check.padEnd(nameWidth)), first],
    ...rest.map((line) => indent + line),
    ...(fix ? [`${indent}Fix: ${fix}`] : []),
  ]
}

export function conclusionLines({ok, findings, settings}: Diagnosis): Line[] {
  const tally = (level: Finding['level']): string =>
    count(findings.filter((finding) => finding.level === level).length, level)
  return [
    ...(settings.length > 0 ? ['', toned('strong', 'Settings')] : []),
    ...settings.map(({key, value, source}) => [`  ${key} = ${JSON.stringify(value)}`, toned('faint', `  (${source})`)]),
    '',
    // Again, since the settings push them off the screen.
    ...(settings.length > 0 ? findings.filter(({level}) => level === 'error').flatMap(findingLines) : []),
    ok
      ? toned('good', `No errors, ${tally('warning')}.`)
      : toned('bad', `Not ready to build: ${tally('error')}, ${tally('warning')}.`),
  ]
}
