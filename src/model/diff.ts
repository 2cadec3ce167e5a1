import {isLockfile} from './lockfiles'
import {secretByName} from './secret-files'

export type FoldReason = 'generated' | 'large' | 'binary' | 'secret'

export interface ChangedFile {
  /** From the repository's root. */
  path: string
  /** Set if the file was renamed. */
  oldPath: string | null
  added: number
  removed: number
  /** Why its lines are not shown unasked. */
  folded: FoldReason | null
}

export interface FileDiff extends ChangedFile {
  /** Git's patch, with its header. Null if the file is binary or secret, or if there is too much to show. */
  patch: string | null
}

export interface TaskDiff {
  taskId: string
  source: 'commit' | 'parked'
  /** The task's commit, or the tip of its parked branch. */
  commit: string
  /** What parked work started from. A commit is compared with its parent. */
  base: string | null
  files: FileDiff[]
}

export const largeFile = {lines: 500, characters: 50_000}

const generated =
  /(^|\/)(node_modules|vendor|dist|__generated__|__snapshots__)\/|\.(min\.(js|css)|(js|css|ts)\.map|snap|pb\.(go|cc|h)|g\.(dart|cs))$|_pb2(_grpc)?\.pyi?$|[._](generated|gen)\.\w+$/

/** `attribute` is git's answer for `linguist-generated`, which outranks what the name suggests. */
export function foldReason(path: string, lines: number | 'binary', attribute = 'unspecified'): FoldReason | null {
  if (secretByName(path)) return 'secret'
  if (lines === 'binary') return 'binary'
  // People write requirements.txt, and a new dependency there is worth seeing.
  const seemsGenerated = generated.test(path) || (isLockfile(path) && !path.endsWith('.txt'))
  if (attribute === 'unspecified' ? seemsGenerated : ['set', 'true'].includes(attribute)) return 'generated'
  return lines > largeFile.lines ? 'large' : null
}

export function linesIn(files: readonly ChangedFile[]): number {
  return files.reduce((sum, {added, removed}) => sum + added + removed, 0)
}

/** Spells out the characters that a terminal or a browser would obey. Dropping them would hide them from the reader. */
export function visibleCode(text: string): string {
  const spelt = (character: string): string =>
    `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]|[\u2028-\u202e\u2066-\u2069]/gu, spelt)
}
