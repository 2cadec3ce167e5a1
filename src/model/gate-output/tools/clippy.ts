import {program, type Reading, type Tool, tally} from '../tool'

const saysWhyDenied = /^ *(?:= )?note: (?:`-D .* implied by|`#\[(?:deny|forbid)\(|the lint level is|requested on the)/

export const clippy: Tool = {
  name: 'Clippy',
  command: program('cargo (?:\\+\\S+ )?(?:clippy|check)'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    if (!onlyLintsFailed(lines)) return undefined
    // A library is checked with its tests and without them, so one lint may be printed and counted twice.
    const byPlace = new Map<string, string>()
    for (const [at, line] of lines.entries()) {
      const message = /^error: (.*)$/.exec(line)?.[1]
      const [place, file] = (message && /(?<=^ {1,9}--> )(.*):\d+:\d+$/.exec(lines[at + 1] ?? '')) || []
      if (place) byPlace.set(`${place} ${message}`, `${file}: ${message}`)
    }
    const counts = lines
      .filter((line) => line.startsWith('error: could not compile `'))
      .map((line) => tally(line, 'previous'))
    const total = counts.reduce((sum, count) => sum + count, 0)
    if (byPlace.size > total || counts.some((count) => count > byPlace.size)) return 'unreadable'
    return {
      failures: [...byPlace.values()],
      stoppedEarly: 'Clippy stops at a target that fails, so other targets and crates may not have been checked.',
    }
  },
}

/** A denied lint also stops `cargo test`, but there it keeps every test from running. */
export function onlyLintsFailed(lines: readonly string[]): boolean {
  return (
    lines.some((line) => /^ {4}Checking \S+ v\d|^ *= help: .*\/rust-clippy\//.test(line)) &&
    lines.some((line) => saysWhyDenied.test(line)) &&
    !lines.some((line) => /^error\[E\d+\]/.test(line))
  )
}
