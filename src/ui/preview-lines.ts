import {type Line, toned} from './print'

interface Preview {
  order: readonly {id: string; title: string}[]
  prompt: string | null
}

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
