import {cut, oneLine, printable} from '../text'
import {type Stream, splitStreams} from './streams'
import type {Reading} from './tool'
import {tools} from './tools'
import {junit} from './tools/junit'

/** What a gate that failed said. It is plain JSON. */
export interface GateReport {
  tools: string[]
  /** Sorted. A name stands once for each failure that has it. */
  failures: string[]
  suites: Suite[]
  /** The gate itself, with an empty name, and each package of a workspace that it ran. */
  streams: Omit<Stream, 'lines'>[]
  /** Why the runner of a workspace left packages out. */
  stoppedEarly?: string
}

/** One tool in one stream. */
export interface Suite extends Omit<Reading, 'failures'> {
  tool: string
  stream: string
  failed: number
}

/** Bounds the time that a pattern can spend on one line. */
const longestLine = 1000
/** Well below that, so that a longer line number does not change where a name ends. */
const longestName = 500

/** `undefined` if the output is not recognised, does not add up or names no failure. */
export function readGateOutput(
  output: string,
  {dir, junitFiles = []}: {dir: string; junitFiles?: readonly string[]},
): GateReport | undefined {
  const {streams, stoppedEarly} = splitStreams(linesOf(output, dir))
  const readings: Found[] = []
  for (const stream of streams) {
    const found = readStream(stream, stream.name ? [] : junitFiles.flatMap((file) => linesOf(file, dir)))
    if (!found && stoppedEarly && stream.end === 'unfinished') continue
    if (!found || (stream.end === 'failed' && found.every(({failures}) => failures.length === 0))) return undefined
    readings.push(...found)
  }
  const failures = readings.flatMap(({stream, failures}) =>
    failures.map((name) => cut(oneLine(stream ? `${stream}: ${name}` : name), longestName)),
  )
  if (failures.length === 0) return undefined
  return {
    tools: [...new Set(readings.map(({tool}) => tool))],
    failures: failures.sort(),
    suites: readings.map(({failures, ...suite}) => ({...suite, failed: failures.length})),
    streams: streams.map(({lines: _, ...stream}) => stream),
    ...(stoppedEarly && {stoppedEarly}),
  }
}

type Found = Reading & {tool: string; stream: string}

function readStream(stream: Stream, xmlLines: readonly string[]): Found[] | undefined {
  const lines = stream.lines.map((line) => line.slice(0, longestLine).trimEnd())
  const found: Found[] = []
  for (const tool of tools) {
    // A whole XML document may stand on one line.
    const reading = tool.read(tool === junit ? stream.lines.concat(xmlLines) : lines)
    if (reading === 'unreadable') return undefined
    if (reading) found.push({...reading, tool: tool.name, stream: stream.name})
  }
  return found
}

/** Paths become relative to `dir`, which differs from one worktree to the next. */
function linesOf(output: string, dir: string): string[] {
  const path = dir
    .replace(/[/\\]$/, '')
    .split(/[/\\]/)
    .map((part) => part.replace(/[$()*+.?[\]^{|}]/g, '\\$&'))
    .join('[/\\\\]{1,2}')
  const inDir = new RegExp(`(?<![\\w.-])(?:file:///?)?${path}(?:([/\\\\]{1,2})|(?![\\w.-]))`, 'g')
  const text = printable(output)
  return (path ? text.replace(inDir, (_, slash?: string) => (slash ? '' : '.')) : text).split('\n')
}
