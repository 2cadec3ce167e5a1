import {Args, Command} from '@oclif/core'
import {completionScript, shells} from '../ui/completion/script'
import {print} from '../ui/print'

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
