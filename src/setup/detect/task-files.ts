import type {Task, TaskRunner} from './ecosystem'
import {type Folder, stringsIn, tableAt} from './folder'
import {withVariables, wordsOf} from './shell'

/** The script of a task, or nothing if there is no such task. */
type ScriptOf = (folder: Folder, name: string) => string | undefined

const makeScript: ScriptOf = (folder, name) => recipe(folder.text('GNUmakefile', 'makefile', 'Makefile'), name, 'make')
const justScript: ScriptOf = (folder, name) => recipe(folder.text('justfile', 'Justfile', '.justfile'), name, 'just')

function recipe(file: string, name: string, program: string): string | undefined {
  const text = withVariables(withVariables(file.replace(/\\\n\s*/g, ' '))).replace(/\$[({]MAKE[)}]/g, 'make')
  const rules = [...text.matchAll(/^@?(\w[^:\n]*)::?(?![:=])([^\n;#]*)(.*(?:\n+[\t #].*)*)/gm)].filter(
    ([, head = '']) =>
      head
        .split(' ')
        .slice(0, program === 'just' ? 1 : undefined)
        .includes(name),
  )
  const scripts = rules.map(([, , needs = '', lines = '']) => {
    const before = needs.match(/[\w./-]+/g)?.map((need) => `${program} ${need}`) ?? []
    return [...before, lines.replace(/^\s+[@+-]*/gm, '\n')].join('\n')
  })
  return rules.length > 0 ? scripts.join('\n') : undefined
}

const taskfileScript: ScriptOf = (folder, name) => {
  const file = ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml'].find((each) => folder.has(each))
  const task = file && tableAt(folder.data(file), 'tasks')[name]
  if (!task) return undefined
  const {deps = [], cmds, cmd} = tableAt(task)
  const needs = [deps].flat().map((need) => (typeof need === 'string' ? {task: need} : need))
  const steps = [needs, task, cmds, cmd].flat()
  return steps
    .flatMap((step) => [
      ...stringsIn([step, step === task ? [] : tableAt(step).cmd]),
      ...stringsIn(tableAt(step).task).map((called) => `task ${called}`),
    ])
    .join('\n')
}

const composerScript: ScriptOf = (folder, name) =>
  stringsIn(tableAt(folder.data('composer.json'), 'scripts')[name])
    .join('\n')
    .replace(/^@(?!php )(composer )?/gm, 'composer ') || undefined

const denoScript: ScriptOf = (folder, name) => {
  const task = tableAt(folder.data('deno.json') ?? folder.data('deno.jsonc'), 'tasks')[name]
  const {dependencies, command} = tableAt(task)
  return stringsIn([stringsIn(dependencies).map((need) => `deno task ${need}`), task, command]).join('\n') || undefined
}

function runner(call: RegExp, gate: string, scriptOf: ScriptOf, ecosystem?: string): TaskRunner {
  return (folder, command) => {
    if (!call.test(command) || / -[Cf] /.test(command)) return []
    return wordsOf(command.replace(call, '')).flatMap((name): Task[] => {
      const script = scriptOf(folder, name)
      return script === undefined ? [] : [{name, folder, script, gate: `${gate} ${name}`, ecosystem}]
    })
  }
}

/** A shell script of the repository may do anything besides, so only the checks within it count. */
const shellScript: TaskRunner = (folder, command) => {
  const name = command.match(/^(?:(?:ba)?sh )?([\w.-]+\/[\w./-]+|[\w-]+\.sh)(\s|$)/)?.[1]
  const script = name && !/(mvnw|gradlew)$/.test(name) ? folder.text(name) : ''
  return name && (/^#!.*\b(ba)?sh\b/.test(script) || name.endsWith('.sh')) ? [{name, folder, script}] : []
}

export const taskFiles: TaskRunner[] = [
  runner(/^make /, 'make', makeScript),
  runner(/^just /, 'just', justScript),
  runner(/^task /, 'task', taskfileScript),
  runner(/^composer (run(-script)? )?/, 'composer run', composerScript, 'php'),
  runner(/^deno task /, 'deno task', denoScript, 'deno'),
  shellScript,
]
