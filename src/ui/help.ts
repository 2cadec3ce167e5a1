import {type Command, CommandHelp, Help, type Interfaces} from '@oclif/core'
import {cli} from '../model/text'
import {folderFlag} from '../system/named-folder'

/** A command or topic that is in none of these is listed last. */
const groups = {
  'CORE COMMANDS': ['init', 'spec', 'plan', 'build', 'status', 'report'],
  'FOLLOW AND STEER A RUN': ['logs', 'stats', 'hint', 'answer', 'pause', 'resume', 'stop'],
  'CHANGE THE PLAN': ['task', 'import', 'archive'],
}

const firstSteps = ['init', 'spec new "let customers pay with gift cards"', 'plan', 'build']

const folderNote = `-${folderFlag.char} ${folderFlag.value}, before or after any command: ${folderFlag.summary.toLowerCase()}.`

class CommandPage extends CommandHelp {
  override generate(): string {
    return `${super.generate()}\n\n${this.wrap(folderNote, 0)}`
  }

  protected override defaultUsage(): string {
    const {args, flags, afterDashes} = this.command
    const words = Object.values(args).map((arg) => this.arg(arg))
    return [...words, Object.keys(flags).length > 0 && '[FLAGS]', afterDashes && `[-- ${afterDashes}]`]
      .filter(Boolean)
      .join(' ')
  }

  /** oclif trims a list, which would misalign a first flag that has no letter. */
  protected override flags(flags: Command.Flag.Any[]): [string, string | undefined][] | undefined {
    return super.flags([...flags.filter(({char}) => char), ...flags.filter(({char}) => !char)])
  }

  /** oclif would repeat the summary. */
  protected override description(): string | undefined {
    return this.command.description && this.wrap(this.command.description)
  }

  protected override examples(): string {
    return exampleLines(this.command.examples)
  }
}

/** oclif loads this by the `helpClass` in package.json. */
export default class HelpPages extends Help {
  protected override CommandHelpClass = CommandPage

  constructor(config: Interfaces.Config) {
    super(config, {flagSortOrder: 'none'})
  }

  protected override async showRootHelp(): Promise<void> {
    const commands = this.sortedCommands.filter(({id, aliases}) => !id.includes(':') && !aliases.includes(id))
    const summaries = new Map([
      ...commands.map(({id, summary}) => [id, summary] as const),
      ...this.sortedTopics.map(({name, description}) => [name, description] as const),
    ])
    const others = [...summaries.keys()].filter((name) => !Object.values(groups).flat().includes(name))
    const width = Math.max(...[...summaries.keys()].map((name) => name.length))
    const row = (name: string): [string, string | undefined] => [name.padEnd(width), summaries.get(name)]
    const parts = [
      this.wrap(this.config.pjson.description ?? '', 0),
      this.section('USAGE', `$ ${cli} [-C DIR] COMMAND [FLAGS]`),
      ...Object.entries({...groups, MORE: others}).map(([title, names]) => this.section(title, names.map(row))),
      this.section('EXAMPLES', exampleLines(firstSteps.map((step) => `${cli} ${step}`))),
      this.wrap(folderNote, 0),
      this.wrap('Add --help to a command for its flags and examples. --version shows the version.', 0),
    ]
    this.log(parts.join('\n\n'))
  }

  protected override async showTopicHelp(topic: Interfaces.Topic): Promise<void> {
    const examples = this.sortedCommands
      .filter(({id}) => id.startsWith(`${topic.name}:`))
      .flatMap(({examples = []}) => examples.slice(0, 1))
    await super.showTopicHelp(topic)
    this.log(this.section('EXAMPLES', exampleLines(examples)))
  }
}

/** Never wrapped, so that each can be copied whole. */
function exampleLines(examples: Command.Example[] = []): string {
  return examples
    .map((example) => (typeof example === 'string' ? `$ ${example}` : `# ${example.description}\n$ ${example.command}`))
    .join('\n')
}
