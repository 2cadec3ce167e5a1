import type {Checkout} from '../checkout'
import type {SetAside} from './place'

const mostRounds = 10

/** A .gitignore that ignores itself is in no parked commit, and would hide the next task's files. It goes, with what it hid. */
export async function setAsideHiddenRules(checkout: Checkout, setAside: SetAside): Promise<void> {
  const {ignored} = checkout.userOwned
  if (ignored.newHiddenRules(await checkout.ignored()).length === 0) return
  let status = await checkout.status()
  const visible = new Set(status.changes.map(({path}) => path))
  // One such file may hide another.
  for (let round = 0; round < mostRounds; round += 1) {
    const rules = ignored.newHiddenRules(status.ignored)
    if (rules.length === 0) break
    for (const path of rules) setAside.put(path)
    status = await checkout.status()
  }
  for (const {path, isNew} of checkout.work(status.changes))
    if (isNew && !visible.has(path) && !ignored.isUsers(path)) setAside.put(path)
}
