import {type Config, Errors} from '@oclif/core'
import {Problem} from '../model/problem'
import {usageProblem} from '../ui/usage-problem'
import Build from './build'

const always = ['--plan', '--worktree']
const refused = {
  detach: 'is in the background anyway',
  json: 'prints nothing',
  verbose: 'prints nothing',
  'dry-run': 'has to build',
  'no-commit': 'hands its work over in commits',
  'allow-dirty': 'leaves your checkout alone',
  task: 'plans first',
  'spec-as-task': 'plans first',
}

/** Reads the flags of a scheduled build, with those that it always has. */
export async function parseNightlyBuild(flags: readonly string[], config: Config): ReturnType<Build['asked']> {
  const own = flags.includes('--') ? flags.slice(0, flags.indexOf('--')) : flags
  const names = own.map((word) => (word === '-v' ? '--verbose' : word.replace(/=.*/s, '')))
  for (const [name, reason] of Object.entries(refused))
    if (names.includes(`--${name}`)) throw new Problem(`A scheduled build ${reason}.`, `Leave out --${name}.`)
  const argv = [...always.filter((flag) => !own.includes(flag)), ...flags]
  return new Build([...argv], config).asked().catch((error: unknown) => {
    throw error instanceof Errors.CLIError ? usageProblem(error, ['build', ...argv], config) : error
  })
}
