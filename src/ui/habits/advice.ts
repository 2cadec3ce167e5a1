import {existsSync} from 'node:fs'
import type {Command, Interfaces} from '@oclif/core'
import {didYouMean, resembling} from '../../model/nearest'
import {type Task, tasksOf, titleOf} from '../../model/plan'
import {Problem, unlessFails} from '../../model/problem'
import {cli, cut, oneLine, shellWord} from '../../model/text'
import {findProject} from '../../project/locate'
import {PlanStore} from '../../project/plan-store'
import {commandsNear} from '../usage-problem'
import {barePrompt, habits, theirTaskFile} from './table'
import {flagOf, habitInWords, readTypedLine, type TypedFlag, type TypedLine, type Use} from './typed-line'

/** The commands after which another loop's flags are looked for. */
const runCommands = ['loop', 'build', 'plan']

interface Advice {
  /** Our commands in order, each as its words. */
  steps: string[][]
  notes: string[]
}

/** For a command line that was refused: our way to say it, if it is another loop's. Nothing is run. */
export function habitProblem(argv: readonly string[], config: Interfaces.Config): Problem | undefined {
  const [first = ''] = argv
  const given = runCommands.includes(first) ? config.findCommand(first) : undefined
  const runsFirst = [...runCommands.flatMap((id) => config.findCommand(id) ?? []), ...config.commands]
  const line = readTypedLine(argv, runsFirst, given)
  if (!line || line.flags.some(({name}) => ['--help', '-h'].includes(name))) return undefined
  const uses = given ? usesAfterCommand(line, given) : usesWithoutCommand(line, config)
  const advice = uses && adviceFor({...line, uses}, given?.id, config)
  if (!uses || !advice) return undefined
  const commands = advice.steps.map((words) => `${cli} ${words.map(shellWord).join(' ')}`).join(' && ')
  const message = given ? `${given.id} does not take ${namesOf(uses, given)}.` : noCommand(line.words, uses, config)
  return new Problem(message, [...new Set(advice.notes), `Use this instead: ${commands}`].join('\n'))
}

/** Undefined where the line has a fault of another kind, which oclif's refusal names. */
function usesAfterCommand({uses, words, flags}: TypedLine, given: Command.Loadable): Use[] | undefined {
  const spelt = habitInWords(words)
  const [, prompt, ...more] = words
  // A flag that is spelt the same here is one of ours, given to the wrong command.
  const isMisplaced = uses.some(({habit, name}) => !habit.command && habit.ours === name)
  if (isMisplaced || flags.some(({name}) => !flagOf(given, name))) return undefined
  if (spelt) return [...uses, spelt]
  if (uses.length === 0 || more.length > 0) return undefined
  if (prompt === undefined) return uses
  return given.id === 'loop' ? [...uses, {habit: barePrompt, name: '', value: prompt}] : undefined
}

/** Undefined where the words are one of our commands, or more likely a slip in typing one than a prompt. */
function usesWithoutCommand({uses, words}: TypedLine, config: Interfaces.Config): Use[] | undefined {
  const [first] = words
  if (first === undefined) return uses.length > 0 ? uses : undefined
  const spelt = habitInWords(words)
  if (spelt) return [...uses, spelt]
  if (!first.trim() || config.findCommand(first.replace(' ', ':')) || config.findTopic(first)) return undefined
  const looksLikeCommand = /^[\w:-]+$/.test(first)
  const isSlip = commandsNear(first, config).length > 0 ? words.length < 3 : words.length + uses.length === 1
  return looksLikeCommand && isSlip ? undefined : [...uses, {habit: barePrompt, name: '', value: words.join(' ')}]
}

function noCommand([first = '']: readonly string[], uses: readonly Use[], config: Interfaces.Config): string {
  const lead = uses.find(({habit}) => habit.command) ?? uses[0]
  if (lead?.habit !== barePrompt) return `There is no command "${lead?.name}".`
  const guess = didYouMean(first, commandsNear(first, config))
  return guess ? `There is no command "${first}". ${guess} A prompt needs one too.` : 'A prompt needs a command.'
}

function namesOf(uses: readonly Use[], given: Command.Loadable): string {
  return uses.flatMap(({name}) => name.replace(`${given.id} `, '') || []).join(' or ')
}

function adviceFor(line: TypedLine, given: string | undefined, config: Interfaces.Config): Advice | undefined {
  const uses = line.uses.toSorted((a, b) => habits.indexOf(a.habit) - habits.indexOf(b.habit))
  const taskFile = uses.map(({habit}) => habit.taskFile).find((file) => file && existsSync(file))
  const named = uses.find(({habit}) => habit.command)?.habit.command ?? given
  const wanted = named ?? uses.find(({habit}) => habit.alone)?.habit.alone ?? 'build'
  const imports = taskFile !== undefined && ['loop', 'build'].includes(wanted)
  const name = imports ? 'build' : wanted
  const command = config.findCommand(name.replace(' ', ':'))
  if (!command) return undefined
  if (name === 'task remove') return removal(uses.find(({habit}) => habit.command === name)?.value ?? '')

  const steps = imports ? [...(findProject() ? [] : [['init']]), ['import', taskFile]] : []
  const notes = uses.flatMap(({habit, name: typed}) => (habit.note ? `${typed}: ${habit.note}` : []))
  const texts: string[] = []
  const flags: TypedFlag[] = []
  for (const use of uses) {
    const words = ourWords(use)
    const [first] = words
    if (first?.startsWith('-')) flags.push({name: first, words})
    else if (use.habit.command === name) texts.push(...words)
    else if (imports && use.habit === barePrompt) steps.push(['hint', ...words])
    else if (use.habit.command) notes.push(`${use.name || 'The prompt'} is left out: it needs a command of its own.`)
  }
  flags.push(...line.flags)
  const kept = flags.filter((flag) => flagOf(command, flag.name)).flatMap(({words}) => words)
  const lost = flags.filter((flag) => !flagOf(command, flag.name)).map((flag) => leftOut(flag.name, name, command))
  const agentArgs = runCommands.includes(name) ? line.agentArgs : []
  return {steps: [...steps, [...name.split(' '), ...texts, ...kept, ...agentArgs]], notes: [...notes, ...lost]}
}

/** A text that starts with a dash would be taken for a flag. Our commands trim the space that prevents it. */
function ourWords({habit: {ours}, value = ''}: Use): string[] {
  const filled = value.replace(/^-/, ours?.startsWith('-') ? './-' : ' -')
  return ours?.split(' ').map((word) => (/^"?[A-Z]+"?$/.test(word) ? filled : word)) ?? []
}

function leftOut(flag: string, name: string, {flags}: Command.Loadable): string {
  const near = resembling(flag.replace(/^-+/, ''), Object.keys(flags)).map((known) => `--${known}`)
  return `${name} has no flag ${flag}, so it is left out. ${didYouMean(flag, near)}`.trim()
}

/** They count tasks, and we name them. */
function removal(typed: string): Advice {
  if (!/^\d+$/.test(typed)) return {steps: [['task', 'remove', typed]], notes: []}
  const task = unlessFails(countedTasks)?.[Number(typed) - 1]
  if (!task) return {steps: [['task', 'list']], notes: ["`task remove` takes a task's id, which the list shows."]}
  return {steps: [['task', 'remove', task.id]], notes: [`Task ${typed} is "${cut(oneLine(titleOf(task)), 80)}".`]}
}

/** The tasks that came from their list, or else all. */
function countedTasks(): Task[] {
  const project = findProject()
  if (!project) return []
  const {plan} = new PlanStore(project)
  return plan.specs.find(({imported}) => imported?.from === theirTaskFile)?.tasks ?? tasksOf(plan)
}
