import {cli, shellWord} from './text'

interface SetAside {
  id: string
  question?: string | null
}

/** What to do about blocked and failed tasks. Trying a question again would only get it asked again. */
export function stepForSetAside(tasks: readonly SetAside[], build = `${cli} build`): string {
  const mendable = tasks.find(({question}) => !question)
  if (!mendable) return `Answer with \`${cli} answer ${shellWord(tasks[0]?.id ?? 'TASK')} "…"\`, then run \`${build}\`.`
  return `\`${cli} task show ${shellWord(mendable.id)}\` says why. Once that is mended, run \`${build} --retry\`.`
}
