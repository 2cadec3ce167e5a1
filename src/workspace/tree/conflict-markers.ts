import {join} from 'node:path'
import type {Cause} from '../../model/outcome'
import {someOf} from '../../model/text'
import {readText} from '../../system/files'
import type {Change} from '../../system/git-status'
import {statsOf} from '../../system/odd-files'
import type {Checkout} from '../checkout'

export function conflictCause({git}: Checkout, work: readonly Change[]): Cause | undefined {
  const hasMarkers = (path: string): boolean =>
    statsOf(join(git.root, path))?.isFile() === true && /^(<{7}|>{7}) /m.test(readText(join(git.root, path)) ?? '')
  const conflicts = work.map(({path}) => path).filter(hasMarkers)
  return conflicts.length > 0
    ? {kind: 'tree', summary: `A merge was left half done, with conflict markers in ${someOf(conflicts)}.`}
    : undefined
}
