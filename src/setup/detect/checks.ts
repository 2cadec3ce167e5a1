import type {Ecosystem, Kind, Task} from './ecosystem'
import type {Folder} from './folder'
import {node, packageScripts} from './package-scripts'
import {python, pythonTasks} from './python'
import {commandsIn, withoutCiArguments, withoutLauncher} from './shell'
import {hasSideEffects} from './side-effects'
import {taskFiles} from './task-files'
import {toolchains} from './toolchains'

export interface Check {
  gate: string
  kind: Kind
  /** The tools that it runs. Of a task whose tools are unknown, its own name. */
  tools: string[]
  /** Of a task, how it calls them. */
  calls?: string[]
  ecosystem?: string
}

const runners = [packageScripts, pythonTasks, ...taskFiles]
const maxDepth = 6

/** A task of such a name is a check, whatever it runs. */
const taskNames: [Kind, RegExp][] = [
  ['build', /^build$/],
  ['types', /^(type-?check|check[:-]types|test:types|types|tsc)$/],
  ['lint', /^(lint|check)$/],
  ['format', /^((format|fmt|prettier):check|check:format)$/],
  ['test', /^test(:(ci|run|unit))?$/],
]
const needsMoreThanACheckout = /e2e|browser|integration|bench|docker|docs?\b/

export function ecosystemsOf(folder: Folder): Ecosystem[] {
  const files = folder.list()
  const found = [node, ...toolchains, python].filter(({marker}) => files.some((name) => marker.test(name)))
  // Beside a toolchain with a build of its own, CMake is a second way to build the same code.
  const buildsItself = found.some(({name}) => /^(swift|zig|rust)$/.test(name))
  return found.filter(({name}) => name !== 'cmake' || !buildsItself)
}

/** The checks that a command amounts to: itself, the tasks that it calls, or the checks within those. */
export function checksIn(folder: Folder, command: string, depth = 0): Check[] {
  if (depth > maxDepth || hasSideEffects(withoutLauncher(command))) return []
  const call = withoutCiArguments(withoutLauncher(command))
  const tasks = tasksCalled(folder, call)
  if (tasks.length === 0) return toolCheck(folder, command)
  // One call may run a task in each member of a workspace, and a single unsafe member rules it out.
  return tasks.flatMap((task) => {
    const isSafe = tasks.every((other) => other.gate !== task.gate || !commandsReached(other).some(hasSideEffects))
    return taskChecks(folder, task, isSafe, depth)
  })
}

function taskChecks(folder: Folder, task: Task, isSafe: boolean, depth: number): Check[] {
  if (needsMoreThanACheckout.test(task.name)) return []
  const parts = commandsIn(task.script).map((command) => checksIn(task.folder, command, depth + 1))
  const within = parts.flat()
  const isHere = task.folder.path === folder.path && !/(^|\s)cd /.test(task.script)
  if (!task.gate || !isSafe) return isHere ? within : []
  const tools = within.filter(({kind}) => kind !== 'build')
  // Old failures are tracked gate by gate, and the first red step of a task would hide the rest.
  const hidesFailures =
    new Set(tools.flatMap((check) => check.tools)).size > 1 || tools.some(({gate}) => gate.includes('--no-bail'))
  const isPlain = !/[$`|<>]/.test(task.script)
  if (isHere && isPlain && hidesFailures && parts.every((part) => part.length > 0)) return within
  const named = taskNames.find(([, name]) => name.test(task.name))?.[0]
  const kind = tools.some((check) => check.kind === 'test') ? 'test' : (named ?? tools[0]?.kind)
  if (!kind || !(isHere || named)) return []
  const names = kind === 'build' ? [] : tools.flatMap((check) => check.tools)
  const calls = tools.flatMap((check) => check.calls ?? check.gate)
  const ecosystem = task.ecosystem ?? tools[0]?.ecosystem
  return [{gate: task.gate, kind, tools: names.length > 0 ? names : [task.gate], calls, ecosystem}]
}

function toolCheck(folder: Folder, command: string): Check[] {
  // pnpm and Yarn run a package's program where no script has the name.
  const call = withoutCiArguments(withoutLauncher(command)).replace(/^(pnpm|yarn)( run)? /, '')
  if (hasSideEffects(call)) return []
  const settings = (command.match(/^(?:cross-env )?((?:\w+=(?:"[^"$]*"|[^\s"$]*) )*)/)?.[1] ?? '').trimStart()
  return ecosystemsOf(folder).flatMap(({name, tools, launcher}) =>
    tools.flatMap(([kind, pattern, gate]) => {
      const tool = call.match(pattern)?.[0]
      if (!tool || (!gate && /`|\$\(\S+ /.test(command))) return []
      const own = gate?.(folder, call) ?? (launcher?.(folder) ?? '') + call
      return own ? {gate: settings + own, kind, tools: [gate ? pattern.source : tool], ecosystem: name} : []
    }),
  )
}

function tasksCalled(folder: Folder, command: string): Task[] {
  return runners.flatMap((runner) => runner(folder, command))
}

/** Every command that a task leads to. */
function commandsReached(task: Task, seen = new Set<string>()): string[] {
  const key = task.folder.path + task.script
  if (seen.has(key)) return []
  seen.add(key)
  let {folder} = task
  return commandsIn(task.script)
    .map(withoutLauncher)
    .flatMap((command) => {
      if (command.startsWith('cd ')) folder = folder.at(command.slice(3))
      const tasks = tasksCalled(folder, command)
      return [
        command,
        command.replace(/^(pnpm|yarn)( run)? /, ''),
        ...tasks.flatMap((called) => commandsReached(called, seen)),
      ]
    })
}
