import {Command} from '@oclif/core'
import {listAgents} from '../api/agents'
import {agentLines} from '../ui/agent-list'
import {print, printJson} from '../ui/print'
import {jsonFlag} from './flags'

export default class Agents extends Command {
  static override summary = 'List the supported coding agents, and which are installed'
  static override examples = ['<%= config.bin %> agents', '<%= config.bin %> agents --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(Agents)
    const agents = await listAgents()
    if (flags.json) printJson(agents)
    else print(agentLines(agents))
  }
}
