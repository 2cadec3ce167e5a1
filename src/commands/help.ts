import {Command, loadHelpClass} from '@oclif/core'

export default class Help extends Command {
  static override summary = 'The same as --help'
  static override hidden = true
  static override strict = false

  async run(): Promise<void> {
    const {argv} = await this.parse(Help)
    await new (await loadHelpClass(this.config))(this.config).showHelp(argv.map(String))
  }
}
