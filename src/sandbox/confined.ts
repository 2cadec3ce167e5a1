import {type Ending, type Launch, supervise, type Watch} from '../system/supervise'
import {accessFor, type LaunchPurpose, placeOf} from './access'
import type {ExecContext} from './exec-context'
import {SandboxExchange} from './sandbox-exchange'
import {superviseInside} from './sandbox-shim'
import {watchForTampering} from './undo-tampering'

/**
 * Runs an agent, or code that one may have written, in the run's sandbox if it has one. The files that `launchWith`
 * names to the child go through the exchange that it is given.
 */
export async function superviseConfined(
  run: ExecContext,
  launchWith: (exchange?: SandboxExchange) => Launch,
  watch: Watch,
  purpose: LaunchPurpose,
): Promise<Ending> {
  const {sandbox} = run
  if (!sandbox) return supervise(launchWith(), watch)
  const place = placeOf(run, purpose.cwd)
  const access = await accessFor(run, purpose)
  const putRight = watchForTampering(run, place)
  const exchange = new SandboxExchange(run, place.tree)
  try {
    const launch = launchWith(exchange)
    const artifacts = launch.env.RALPH_ARTIFACTS_DIR
    const isOurs = artifacts && artifacts !== process.env.RALPH_ARTIFACTS_DIR
    const env = isOurs ? {...launch.env, RALPH_ARTIFACTS_DIR: exchange.collectFolder(artifacts)} : launch.env
    const program = launch.command.startsWith('/') ? [launch.command] : []
    const widened = {
      ...access,
      writable: [...access.writable, exchange.folder],
      readable: [...access.readable, ...program],
    }
    return await superviseInside(sandbox, widened, {...launch, env}, watch)
  } finally {
    putRight()
    exchange.close()
  }
}
