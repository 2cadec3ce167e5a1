/** A side is undefined where the file does not exist. */
export interface ChangedFile {
  /** From the repository root. */
  path: string
  before?: string
  after?: string
}

export interface Finding {
  /** Reads on into the path: "removed 2 tests from". */
  what: string
  path: string
}

/** The items that `others` has no equal of. Each of `others` answers for one item only. */
export function unmatched<Item>(items: readonly Item[], others: readonly Item[], key: (item: Item) => string): Item[] {
  const left = new Map<string, number>()
  for (const other of others) left.set(key(other), (left.get(key(other)) ?? 0) + 1)
  return items.filter((item) => {
    const equals = left.get(key(item)) ?? 0
    left.set(key(item), equals - 1)
    return equals <= 0
  })
}

export function matchesIn(text: string, pattern: RegExp | undefined): string[] {
  return pattern ? (text.match(pattern) ?? []) : []
}

/** The marks that each file gained, leaving out those that another file lost, since these only moved. */
export function gainedMarks(
  files: readonly ChangedFile[],
  marksIn: (path: string, text: string) => string[],
): {path: string; mark: string}[] {
  const sides = files.map(({path, before = '', after = ''}) => {
    const [old, now] = [marksIn(path, before), marksIn(path, after)]
    return {
      gained: unmatched(now, old, String).map((mark) => ({path, mark})),
      lost: unmatched(old, now, String).map((mark) => ({path, mark})),
    }
  })
  return unmatched(
    sides.flatMap(({gained}) => gained),
    sides.flatMap(({lost}) => lost),
    ({mark}) => mark,
  )
}
