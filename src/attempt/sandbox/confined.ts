import {superviseInside} from '../../system/sandbox/tether'
import {type Ending, type Launch, supervise, type Watch} from '../../system/supervise'
import type {Surroundings} from '../run-context'
import {accessFor, placeOf, type Visit} from './access'
import {guardPlace} from './aftermath'
import {Hatch} from './hatch'

/**
 * Runs an agent, or code that one may have written, in the run's sandbox if it has one. The files that `launchWith`
 * names to the child go through the hatch that it is given.
 */
export async function superviseConfined(
  run: Surroundings,
  launchWith: (hatch?: Hatch) => Launch,
  watch: Watch,
  visit: Visit,
): Promise<Ending> {
  const {sandbox} = run
  if (!sandbox) return supervise(launchWith(), watch)
  const place = placeOf(run, visit.cwd)
  const access = await accessFor(run, visit)
  const putRight = guardPlace(run, place)
  const hatch = new Hatch(run, place.tree)
  try {
    const launch = launchWith(hatch)
    const artifacts = launch.env.RALPH_ARTIFACTS_DIR
    const isOurs = artifacts && artifacts !== process.env.RALPH_ARTIFACTS_DIR
    const env = isOurs ? {...launch.env, RALPH_ARTIFACTS_DIR: hatch.collectFolder(artifacts)} : launch.env
    const program = launch.command.startsWith('/') ? [launch.command] : []
    const widened = {
      ...access,
      writable: [...access.writable, hatch.folder],
      readable: [...access.readable, ...program],
    }
    return await superviseInside(sandbox, widened, {...launch, env}, watch)
  } finally {
    putRight()
    hatch.close()
  }
}
