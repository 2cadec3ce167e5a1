import type {Preview} from '../model/preview'
import {type Line, toned} from './print'

export function previewLines({order, prompt}: Preview): Line[] {
  if (prompt === null) return ['There is nothing to do.']
  return [
    toned('strong', 'Order of work'),
    ...order.map(({id, title}, index) => `${String(index + 1).padStart(3)}. ${id}  ${title}`),
    '',
    toned('strong', 'The next prompt'),
    prompt.trimEnd(),
  ]
}
