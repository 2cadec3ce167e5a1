import {warning} from '../model/events'
import {Problem} from '../model/problem'
import {someOf} from '../model/text'
import type {Project} from '../project/locate'
import type {ExecContext} from '../sandbox/exec-context'
import {idlePatterns} from './protected-files'

/** Refuses, before anything starts, the checks that were asked for and could not hold. */
export async function requireChecksCanHold(
  run: ExecContext,
  project: Project,
  flags: {review?: boolean; audit?: boolean},
): Promise<void> {
  const {protect, tamper, proof} = run.config
  const asked = [
    flags.review && '--review',
    flags.audit && '--audit',
    protect.length > 0 && '"protect"',
    tamper === 'reject' && '"tamper": "reject"',
    proof === 'require' && '"proof": "require"',
  ].find(Boolean)
  if (asked && !project.repository)
    throw new Problem(`${asked} needs git, to tell what an agent has changed.`, 'Run `git init`, or do without it.')
  const idle = await idlePatterns(run, project.dir)
  if (idle.length > 0)
    run.emit(warning(`"protect" matches no file that git sees with ${someOf(idle)}. Ignored files are not protected.`))
}
