import {Args, Command, Flags} from '@oclif/core'
import {writeSpec} from '../../api/write-spec'
import {cli} from '../../model/text'
import {requireProject, shown} from '../../project/locate'
import {addBlankSpec, ideaFrom} from '../../project/new-spec'
import {askForAnswers, canAsk} from '../../setup/ask'
import {print} from '../../ui/print'
import {fileValue, idValue} from '../flags'
import {runFlags} from '../run-flags'
import {requestFrom} from '../run-request'

// Two runs and a dialogue make neither one preview nor one stream of JSON.
const {'dry-run': _dryRun, json: _json, ...dialogueRunFlags} = runFlags

export default class SpecNew extends Command {
  static override summary = 'Turn an idea into a spec'
  static override description =
    'The plan agent reads a throwaway copy of the tree, asks you a few questions, and writes the spec. With -y or no terminal it states its assumptions. No spec is overwritten.'
  static override args = {idea: Args.string({description: 'What you want, in your own words', ignoreStdin: true})}
  static override examples = [
    '<%= config.bin %> spec new "let customers pay with gift cards"',
    '<%= config.bin %> spec new -y --from notes.txt --name gift-cards',
    '<%= config.bin %> spec new --blank "Gift cards"',
  ]
  static override flags = {
    yes: Flags.boolean({char: 'y', summary: 'Ask nothing: the agent states its assumptions'}),
    blank: Flags.boolean({summary: 'Write the template, with no agent', exclusive: ['from', 'agent', 'model']}),
    from: fileValue({summary: 'Start from the notes in this file'}),
    name: idValue({summary: "The spec's id and file name, in place of the idea's first words"}),
    ...dialogueRunFlags,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(SpecNew)
    const project = requireProject()
    const idea = ideaFrom(project, {words: args.idea, from: flags.from, name: flags.name})
    if (flags.blank)
      return print([`Wrote ${shown(addBlankSpec(project, idea))}`, `Next: Fill it in, then run \`${cli} plan\`.`])

    const request = requestFrom('plan', {...flags, json: false, 'dry-run': false}, [])
    process.exitCode = await writeSpec(idea, request, !flags.yes && canAsk() ? askForAnswers : undefined)
  }
}
