import {outsideTests, program, type Reading, type Tool} from '../tool'

export const goTest: Tool = {
  name: 'go test',
  command: program('go test'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const reading: Reading = {failures: []}
    const ran = {tests: 0, packages: 0}
    let failed: string[] = []
    let [isSeen, isClosed, hasEnded] = [false, true, false]
    for (const [at, line] of lines.entries()) {
      const [, result, test = ''] = /^ *--- (FAIL|PASS): (\S+) \([\d.]+s\)$/.exec(line) ?? []
      if (result) ran.tests += 1
      if (result === 'FAIL') failed.push(test)
      if (line === 'FAIL') [isClosed, hasEnded] = [true, true]
      const [, verdict, name = '', rest = ''] = /^(ok {2}|FAIL)\t(\S+)(.*)$/.exec(line) ?? []
      if (!verdict) continue
      isSeen = true
      const isBuilt = !/\[(?:build|setup) failed\]/.test(rest)
      if (isBuilt && !rest.includes('[no tests to run]')) ran.packages += 1
      if (verdict === 'FAIL') {
        // A test program that reaches its end says FAIL by itself. One that panics or exits does not.
        if (!isBuilt || !hasEnded || failed.length === 0) reading.failures.push(outsideTests(name))
        if (isBuilt && !hasEnded) reading.stoppedEarly = `The tests of ${name} crashed, so the rest of them never ran.`
        for (const one of failed) reading.failures.push(`${name} > ${one}`)
        // Given no package, `go test` prints the exit status before this line and nothing after it.
        isClosed = /^exit status \d+$/.test(lines[at - 1] ?? '') || !isBuilt
      }
      ;[failed, hasEnded] = [[], false]
    }
    if (failed.length > 0 || !isClosed) return 'unreadable'
    if (!isSeen) return undefined
    // Only `-v` names the tests that pass.
    return {...reading, ran: lines.some((line) => line.startsWith('=== RUN ')) ? ran.tests : ran.packages}
  },
}
