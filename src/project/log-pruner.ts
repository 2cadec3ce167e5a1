import {lstatSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {type Emit, type Listener, warning} from '../model/events'
import {messageOf} from '../model/problem'
import {listFolder} from '../system/files'
import {type Project, pathOf} from './locate'

const runIdForm = /^\d{8}-\d{6}-\d{3}[0-9a-f]{6}$/
/** Not logs, but what may be the only copy of someone's edit. */
const setAside = ['undone', 'before-edit']

/** Prunes at the first attempt, so that a run with nothing to do does not cost last night's logs. */
export function logPruner(project: Project, runId: string, keepRuns: number, emit: Emit): Listener {
  let pruned = false
  return {
    onEvent({type}) {
      if (pruned || type !== 'attempt-started') return
      pruned = true
      const root = pathOf(project, 'logs')
      const earlier = listFolder(root)
        .filter((name) => runIdForm.test(name) && name !== runId)
        .map((name) => join(root, name))
        .filter((path) => lstatSync(path).isDirectory())
      try {
        for (const folder of earlier.reverse().slice(keepRuns - 1)) prune(folder)
      } catch (error) {
        emit(warning(`Old logs could not be removed: ${messageOf(error)}`))
      }
    },
  }
}

function prune(folder: string): void {
  const names = listFolder(folder)
  const logs = names.filter((name) => !setAside.includes(name))
  const doomed = logs.length === names.length ? [folder] : logs.map((name) => join(folder, name))
  for (const path of doomed) rmSync(path, {recursive: true, force: true})
}
