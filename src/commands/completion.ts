import {Args, Command, type Interfaces} from '@oclif/core'
import {bashScript} from '../ui/completion/bash'
import {fishScript} from '../ui/completion/fish'
import {menusOf} from '../ui/completion/menus'
import {zshScript} from '../ui/completion/zsh'
import {print} from '../ui/print'

export const shells = ['bash', 'zsh', 'fish'] as const

const scripts = {bash: bashScript, zsh: zshScript, fish: fishScript}

function completionScript(shell: (typeof shells)[number], config: Interfaces.Config): string[] {
  return scripts[shell](menusOf(config))
}

export default class Completion extends Command {
  static override summary = 'Print the completion script for bash, zsh or fish'
  static override description = 'To install it, add the line for your shell to the file named, and open a new terminal.'
  static override examples = [
    {description: 'In ~/.bashrc', command: 'eval "$(<%= config.bin %> completion bash)"'},
    {description: 'In ~/.zshrc, after compinit', command: 'eval "$(<%= config.bin %> completion zsh)"'},
    {description: 'In ~/.config/fish/config.fish', command: '<%= config.bin %> completion fish | source'},
  ]
  static override args = {
    shell: Args.option({description: 'Your shell', options: shells})({required: true, ignoreStdin: true}),
  }

  async run(): Promise<void> {
    const {args} = await this.parse(Completion)
    print(completionScript(args.shell, this.config))
  }
}
