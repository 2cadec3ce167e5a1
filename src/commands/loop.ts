import {Args, Flags} from '@oclif/core'
import {dryRunLoop, startLoop} from '../api/runs'
import {Problem} from '../model/problem'
import {readInput} from '../project/prompt-inputs'
import {fileValue, gateFlag, grouped} from './flags'
import {branchFlags, commitFlags, detachFlag, goalFlag, qualityFlags, runFlags, templateFlag} from './run-flags'
import {RunCommand, requestFrom, showDryRun, workOptionsFrom} from './run-request'

const defaultIterations = 25

export default class Loop extends RunCommand {
  static override summary = 'Give one prompt to fresh agents until it is met: the classic Ralph'
  static override description =
    'It ends once an agent says done and the gates pass. Each iteration that changed something is committed. It needs no init. Arguments after -- go to the agent.'
  static override examples = [
    '<%= config.bin %> loop "Port the tests to vitest" --gate "npm test"',
    '<%= config.bin %> loop --prompt-file PROMPT.md --max-iterations 50',
    '<%= config.bin %> loop "Mend the build" --completion-promise SHIPPED',
  ]
  static override args = {prompt: Args.string({description: 'What to do', ignoreStdin: true})}
  static override flags = {
    'prompt-file': fileValue({summary: 'Read the prompt from this file'}),
    ...detachFlag,
    ...grouped('Ending', {
      ...gateFlag,
      'completion-promise': Flags.string({
        summary: 'Done is <promise>TEXT</promise>, and nothing else',
        helpValue: 'TEXT',
      }),
      'abort-promise': Flags.string({summary: '<promise>TEXT</promise> ends the loop with exit 3', helpValue: 'TEXT'}),
      'min-iterations': Flags.integer({
        summary: 'Take no "done" before this iteration',
        min: 1,
        default: 1,
        helpValue: 'N',
      }),
    }),
    ...runFlags,
    'max-iterations': {
      ...runFlags['max-iterations'],
      summary: `Start at most this many attempts (default ${defaultIterations}; 0: no cap)`,
    },
    ...templateFlag,
    ...goalFlag,
    ...qualityFlags,
    ...branchFlags,
    ...commitFlags,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Loop)
    const file = flags['prompt-file']
    if (Boolean(args.prompt?.trim()) === (file !== undefined)) {
      throw new Problem('Give either a prompt or --prompt-file.', 'Add --help to see examples.')
    }
    if (flags['no-commit'] && flags.worktree)
      throw new Problem('--worktree hands its work over in commits.', 'Leave out --no-commit.')
    const promises = {done: promiseText(flags['completion-promise']), abort: promiseText(flags['abort-promise'])}
    if (promises.abort === (promises.done ?? 'COMPLETE'))
      throw new Problem('The two promises are the same.', 'Choose another text for one.')
    const {review, branch, worktree, push, pr} = flags
    const options = {
      review,
      branch,
      worktree,
      push,
      pr,
      request: (file === undefined ? (args.prompt ?? '') : readInput('--prompt-file', file)).trim(),
      promises,
      minIterations: flags['min-iterations'],
      ...workOptionsFrom(flags),
    }
    const request = requestFrom('loop', flags, this.agentArgs)
    request.settings.qualityGates = flags.gate
    request.defaults = {limits: {maxIterations: defaultIterations}}
    if (flags['dry-run']) showDryRun(dryRunLoop(request, options), flags.json)
    else process.exitCode = await startLoop(request, options)
  }
}

/** People pass it with its tags and without. */
function promiseText(typed: string | undefined): string | undefined {
  const text = typed?.replace(/<\/?promise>/g, '').trim()
  if (text === '' || text?.includes('\n'))
    throw new Problem('A promise is one line of text.', 'Give one such as SHIPPED.')
  return text
}
