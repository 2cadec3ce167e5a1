import {lacksPackages, program, type Reading, type Tool, tally, withoutLineNumbers} from '../tool'

const diagnostic = /^(\S.{0,500}?\.pyi?)(?::\d+){0,4}: (error|note):(.*)$/
const summary = /^(?:Found \d+ errors? in \d+ files? \(.*\)|Success: no issues found in \d+ source files?)$/

export const mypy: Tool = {
  name: 'mypy',
  command: program('mypy|dmypy'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const failures = lines.flatMap((line, at) => {
      const [, file, severity, message = ''] = (line.includes(': error:') && diagnostic.exec(line)) || []
      return severity === 'error'
        ? `${file}: ${withoutLineNumbers(unwrapped(message, lines.slice(at + 1, at + 20)))}`
        : []
    })
    const counts = lines.filter((line) => summary.test(line)).join()
    if (failures.length !== tally(counts, 'error', 'errors')) return 'unreadable'
    if (!counts) return undefined
    const ran = tally(counts, 'source')
    return counts.includes('errors prevented further checking')
      ? {
          failures,
          ran,
          checkedNothing: 'checks no types while it has a syntax or configuration error. Mend that first.',
        }
      : {failures, ran, ...lacksPackages(failures, /\[import-not-found\]$/)}
  },
}

/** `--pretty` wraps a message, at a place that moves with the width of the line number. */
function unwrapped(start: string, following: readonly string[]): string {
  const parts = [start]
  for (const line of following) {
    const isWhole = /(?:^| )\[[a-z-]+\]$/.test(parts.at(-1) ?? '')
    if (isWhole || !/^ ?\S/.test(line) || diagnostic.test(line) || summary.test(line)) break
    parts.push(line)
  }
  return parts.join(' ').replace(/ +/g, ' ').trim()
}
