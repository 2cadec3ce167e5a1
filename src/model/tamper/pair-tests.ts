import type {Test} from './read-tests'
import {unformatted} from './source'

/** From the surest sign that two tests are the same one to the weakest. An empty key matches nothing. */
const identities: ((test: Test) => string)[] = [
  ({path, name, body}) => `${path}\n${unformatted(name)}\n${unformatted(body)}`,
  ({name, body}) => `${unformatted(name)}\n${unformatted(body)}`,
  ({path, name}) => unformatted(name) && `${path}\n${unformatted(name)}`,
  ({body}) => unformatted(body),
  ({name}) => unformatted(name),
]

/** Words that any two tests share. */
const boilerplate =
  /^(expect|assert\w*|to[A-Z]\w*|to|eq|be|const|let|async|await|function|self|t|T|testing|Errorf?|Fatalf?|if|do|test|it|should|an?|the)$/
const leastLikeness = 0.5
const mostComparisons = 250_000

/** What became of each earlier test. One that was removed has no entry. */
export function pairTests(before: readonly Test[], after: readonly Test[]): Map<Test, Test> {
  const pairs = new Map<Test, Test>()
  const free = new Set(after)
  const unpaired = (): Test[] => before.filter((test) => !pairs.has(test))
  const pair = (old: Test, now: Test | undefined): void => {
    if (now && free.delete(now)) pairs.set(old, now)
  }

  for (const identity of identities) {
    const byKey = new Map<string, Test[]>()
    for (const test of [...free].reverse()) {
      const key = identity(test)
      if (key && !byKey.get(key)?.push(test)) byKey.set(key, [test])
    }
    for (const old of unpaired()) pair(old, byKey.get(identity(old))?.pop())
  }

  // What is left was renamed and edited at once, or is gone. In a rewrite too large to compare, only the count tells.
  const [gone, added] = [unpaired(), [...free]]
  if (gone.length * added.length > mostComparisons) for (const [index, old] of gone.entries()) pair(old, added[index])
  else for (const {old, now} of alikeFirst(gone, added)) if (!pairs.has(old)) pair(old, now)
  return pairs
}

function alikeFirst(gone: readonly Test[], added: readonly Test[]): {old: Test; now: Test}[] {
  const candidates = added.map(worded)
  return gone
    .map(worded)
    .flatMap((old) =>
      candidates.map((now) => ({
        old: old.test,
        now: now.test,
        likeness: Math.max(overlap(old.body, now.body), overlap(old.name, now.name)),
      })),
    )
    .filter(({likeness}) => likeness >= leastLikeness)
    .sort((one, other) => other.likeness - one.likeness)
}

function worded(test: Test): {test: Test; name: Set<string>; body: Set<string>} {
  const spacedName = test.name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()
  return {test, name: wordsOf(spacedName), body: wordsOf(test.body)}
}

function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_]+/gu)?.filter((word) => !boilerplate.test(word)))
}

/** Shared words over all words, from 0 to 1. */
function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0
  for (const word of one) if (other.has(word)) shared++
  return shared && shared / (one.size + other.size - shared)
}
