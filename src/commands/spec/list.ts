import {Command} from '@oclif/core'
import {listSpecs} from '../../api/specs'
import {requireProject} from '../../project/locate'
import {print, printJson} from '../../ui/print'
import {specListLines} from '../../ui/spec-lines'
import {jsonFlag} from '../flags'

export default class SpecList extends Command {
  static override summary = 'Show each spec as unplanned, changed, in progress or done'
  static override examples = ['<%= config.bin %> spec list --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(SpecList)
    const specs = listSpecs(requireProject())
    if (flags.json) printJson(specs)
    else print(specListLines(specs))
  }
}
