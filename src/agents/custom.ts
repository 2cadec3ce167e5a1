import {resolve} from 'node:path'
import type {CustomAgent} from '../model/config'
import type {Agent} from './agent'
import {textStream} from './text-stream'

/** `format` is the built-in agent whose stream the program prints, or undefined for plain text. */
export function customAgent(id: string, definition: CustomAgent, format: Agent | undefined, projectDir: string): Agent {
  const {command, args, env} = definition
  const mentions = (placeholder: string): boolean => args.some((arg) => arg.includes(placeholder))
  const way = definition.prompt ?? (mentions('{prompt}') ? 'arg' : mentions('{promptFile}') ? 'file' : 'stdin')
  const placeholder = way === 'arg' ? '{prompt}' : '{promptFile}'
  const promptArgs = way === 'stdin' || mentions(placeholder) ? [] : [placeholder]
  return {
    id,
    name: id,
    binary: /[/\\]/.test(command) ? resolve(projectDir, command) : command,
    reportsCost: format?.reportsCost,
    reportsAllowance: format?.reportsAllowance && !format.sessions?.files,
    reportsNothing: !format,
    // The user's program might take a request for a session for a prompt.
    leavesOut: format?.exportSession ? 'subagents' : format?.leavesOut,
    launch({prompt, promptFile, model, extraArgs}) {
      const values: Record<string, string | undefined> = {prompt: prompt.replaceAll('\0', ''), promptFile, model}
      // One pass, so that a placeholder inside the prompt stays text.
      const fill = (arg: string): string =>
        arg.replace(/\{(prompt|promptFile|model)\}/g, (_, name: string) => values[name] ?? '')
      const own = model ? args : withoutModel(args)
      return {
        args: [...own.map(fill), ...extraArgs, ...promptArgs.map(fill)],
        env,
        stdin: way === 'stdin' ? prompt : '',
      }
    },
    decoder: format?.decoder ?? textStream,
  }
}

/** A program that speaks the Agent Client Protocol, which carries the prompt. */
export function acpAgent(id: string, definition: CustomAgent, projectDir: string): Agent {
  const agent = customAgent(id, {...definition, prompt: 'stdin'}, undefined, projectDir)
  const argsNameModel = definition.args.some((arg) => arg.includes('{model}'))
  return {
    ...agent,
    launch: (options) => ({...agent.launch(options), stdin: ''}),
    decoder: () => () => [],
    async dialogue(options) {
      const {AcpDialogue} = await import('./acp/dialogue')
      return new AcpDialogue(argsNameModel ? {...options, model: undefined} : options)
    },
  }
}

/** With no model, `--model {model}` goes as a whole. */
function withoutModel(args: readonly string[]): string[] {
  return args.filter(
    (arg, index) => !arg.includes('{model}') && !(arg.startsWith('-') && args[index + 1] === '{model}'),
  )
}
