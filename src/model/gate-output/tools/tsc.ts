import {lacksPackages, program, type Reading, type Tool} from '../tool'

const diagnostic = /^(?:(\S.{0,500}?)(?:\(\d+,\d+\):|:\d+:\d+ -) )?error (TS\d+: .*)$/
/** The codes of the parser and of the configuration. After one of these, tsc checks no types. */
const stopsTheCheck =
  /(?:^|: )TS(?:10(?:0[2357]|1[012]|3[45]|68)|11(?:09|10|2[14-9]|3\d|4[0-6]|6[01]|7[7-9]|8[015]|9[89])|13(?:5[13]|8[1259]|90)|14(?:3[4-9]|4[0-3]|72|8[79])|170(?:0[28]|1[45])|2(?:318|657|688|809)|50(?!76|97)\d\d|51\d\d|60(?:46|53|59)|630[46]|1800[23]):/

export const tsc: Tool = {
  name: 'tsc',
  // The bundlers among these print tsc's errors as their own.
  command: program('tsc|vue-tsc|tsgo|tsup|tsdown'),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const failures: string[] = []
    let [pretty, counted] = [0, 0]
    for (const line of lines) {
      counted += Number(/^Found (\d+) errors?(?:\.$| in (?!\d+ files? \())/.exec(line)?.[1] ?? 0)
      const [, file, message] = (line.includes('error TS') && diagnostic.exec(line)) || []
      if (!message) continue
      failures.push(file ? `${file}: ${message}` : message)
      if (line.includes(' - error TS')) pretty += 1
    }
    if (failures.length === 0) return undefined
    // Only the pretty format has a closing count.
    if (pretty > 0 && counted !== failures.length) return 'unreadable'
    return failures.some((failure) => stopsTheCheck.test(failure))
      ? {failures, checkedNothing: 'checks no types while it has a syntax or configuration error. Mend that first.'}
      : {failures, ...lacksPackages(failures, /TS2307: Cannot find module '[^.]|TS25(?:80|82|91|93):/)}
  },
}
