import type {EventOf} from '../model/events'

export interface Activity {
  name: 'thinking' | 'reading' | 'editing' | 'testing' | 'running'
  detail: string
}

const shellTool = /bash|shell|exec|command|terminal/i
const editingTool = /edit|write|patch|replace|create|delete|file_change/i
const readingTool = /read|view|grep|glob|search|find|fetch|list|^ls$/i
const testCommand = /(^|[\s;&|('"])(\w*test|tests|jest|rspec|mocha|phpunit|tox|tsc|lint|typecheck)(?![\w./-]| +[-!])/
const testRunner = /\b(\w+test|jest|rspec|mocha|phpunit|tsc|(go|npm|pnpm|yarn|bun|cargo) test)(\s|$)/
const readingCommand = /^(\S*sh -l?c ['"]?)?(cat|ls|rg|grep|find|head|tail|sed -n|git (diff|log|show|status))\b/

/** Every agent has its own names for its tools, so this goes by the words in them. */
export function activityOf({tool, text}: Pick<EventOf<'agent-output'>, 'tool' | 'text'>): Activity {
  if (tool === undefined) return {name: 'thinking', detail: text}
  if (/todo/i.test(tool)) return {name: 'thinking', detail: ''}
  if (shellTool.test(tool)) return {name: nameOfCommand(text), detail: text}
  if (editingTool.test(tool)) return {name: 'editing', detail: text}
  if (readingTool.test(tool)) return {name: 'reading', detail: text}
  return {name: 'running', detail: `${tool} ${text}`}
}

function nameOfCommand(command: string): Activity['name'] {
  if (readingCommand.test(command)) return /^[^|;&]*\s>/.test(command) ? 'editing' : 'reading'
  return testCommand.test(command) || testRunner.test(command) ? 'testing' : 'running'
}
