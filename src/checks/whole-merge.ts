import {rejected} from '../model/outcome'
import {cut, someOf} from '../model/text'
import type {Check} from './check'

/** Once a merge is committed, git never offers its changes again. So none may go missing unseen. */
export const wholeMerge: Check = {
  runs: 'always',
  async examine({tree, findings}) {
    const {merge, checkpoint} = tree
    if (!merge || !checkpoint) return undefined
    // Not the work's paths, which include a file that is staged and has been deleted since.
    const present = new Set(await checkpoint.changedSince(checkpoint.base))
    const clean = merge.paths.filter((path) => !merge.conflicts.includes(path))
    const dropped = clean.filter((path) => !present.has(path))
    // To take out the one file that breaks the gates may be the right mend.
    if (dropped.length > 0 && dropped.length === clean.length && merge.paths.length > 1) {
      await tree.undo(merge.tree, (path) => merge.paths.includes(path) && !present.has(path))
      await tree.inspect()
      const summary = `The changes of ${merge.branch} had been taken out of the tree, and are back: ${someOf(dropped)}.`
      return rejected('tree', `${summary} Keep them, and mend what is wrong.`)
    }
    if (dropped.length > 0) findings.flags.push(cut(`drops what ${merge.branch} changed in ${someOf(dropped)}`, 88))
    return undefined
  },
}
