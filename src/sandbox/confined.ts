import {lstatSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {basename, join} from 'node:path'
import {warning} from '../model/events'
import {shown} from '../project/locate'
import {move, setAsideFolder} from '../project/set-aside'
import {listFolder, stampOf, unlessMissing} from '../system/files'
import {type Ending, type Launch, supervise, type Watch} from '../system/supervise'
import {accessFor, type LaunchPurpose, type Place, placeOf} from './access'
import type {ExecContext} from './exec-context'
import {withOwnCaches} from './own-caches'
import {SandboxExchange} from './sandbox-exchange'
import {superviseInside} from './sandbox-shim'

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
  if (!sandbox) return supervise(withOwnCaches(launchWith(), run.project.dir), watch)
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

/**
 * For what no mount can prevent, or not in every kind of sandbox. Returns what to call after the launch, before we
 * read or run anything in that place.
 */
function watchForTampering(run: ExecContext, {tree, dir, home}: Place): () => void {
  // The next command in this folder would take either for the user's own, and run what its config names.
  const absent = [join(dir, '.git'), home].filter((path) => !stampOf(path))
  const gitFile = join(tree, '.git')
  const pointer = (): string | undefined =>
    unlessMissing(() => lstatSync(gitFile))?.isFile() ? readFileSync(gitFile, 'utf8') : undefined
  const pointed = pointer()
  const oddities = (): string[] =>
    [home, ...listFolder(home).map((name) => join(home, name))].filter((path) => {
      const stats = unlessMissing(() => lstatSync(path))
      return stats && !stats.isFile() && !stats.isDirectory()
    })
  const known = oddities()

  return () => {
    for (const path of absent.filter(stampOf)) setAside(run, path)
    if (pointed !== undefined && pointer() !== pointed) {
      rmSync(gitFile, {recursive: true, force: true})
      writeFileSync(gitFile, pointed)
    }
    // We would follow a link to what the sandbox hides. The first may be the folder itself, and take the others along.
    for (let odd = oddities(); ; odd = oddities()) {
      const planted = odd.find((path) => !known.includes(path))
      if (!planted) break
      rmSync(planted, {force: true})
      run.emit(warning(`Removed ${shown(planted)}, a link that was made in the sandbox.`))
    }
  }
}

function setAside({project, emit}: ExecContext, path: string): void {
  const kept = join(setAsideFolder(project, 'sandbox'), basename(path))
  move(path, kept)
  emit(warning(`${shown(path)} was made in the sandbox, and could run commands outside it. It is now ${shown(kept)}`))
}
