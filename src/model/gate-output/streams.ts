/** The output of one package of a workspace, or with an empty name all the rest. */
export interface Stream {
  name: string
  lines: string[]
  /** The package script that was run. */
  script: string
  /** `unfinished` if the runner ended it, or did not show its output. */
  end: 'passed' | 'failed' | 'unfinished'
  /** The commands of package scripts, as the package manager printed them. */
  scripts: Record<string, string>
}

const banner = /^> (@?[^\s@]+)@\S* (\S+)(?: .*)?$/

/** Takes apart the output of npm workspaces, `pnpm -r` and Turborepo. */
export function splitStreams(lines: readonly string[]): {streams: Stream[]; stoppedEarly?: string} {
  const prefixed = new Map<string, Stream>()
  const rest = newStream('', '')
  for (const line of lines) if (!takePrefixed(line, prefixed)) rest.lines.push(line)
  const stoppedEarly = whyStopped(rest.lines)
  for (const line of rest.lines) {
    for (const task of /^ ?Failed: +([^\s#]+#.*)$/.exec(line)?.[1]?.split(', ') ?? []) {
      streamOf(prefixed, task.replace('#', ':'), '').end = 'failed'
    }
  }
  const hasFailed = [...prefixed.values()].some((stream) => stream.end === 'failed')
  const streams = [...(hasFailed ? [rest] : splitAtBanners(rest)), ...prefixed.values()]
  for (const stream of streams) {
    for (const [at, line] of stream.lines.entries()) {
      const script = /^> (?:@?[^\s@]+@\S* )?(\S+)(?: \S.*)?$/.exec(line)?.[1]
      const command = stream.lines[at + 1]
      if (script && command?.startsWith('> ')) stream.scripts[script] = command.slice(2)
    }
  }
  return {streams, stoppedEarly}
}

function newStream(name: string, script: string): Stream {
  return {name, script, lines: [], end: name ? 'unfinished' : 'passed', scripts: {}}
}

function streamOf(streams: Map<string, Stream>, name: string, script: string): Stream {
  const stream = streams.get(name) ?? newStream(name, script)
  streams.set(name, stream)
  return stream
}

/** Only a prefix that the runner has announced is one: many other lines start with a word and a colon. */
function takePrefixed(line: string, streams: Map<string, Stream>): boolean {
  const [, folder, script, command] = /^(\S+) (\S+)\$ (.*)$/.exec(line) ?? []
  if (script && command) {
    streamOf(streams, `${folder} ${script}`, script).scripts[script] = command
    return true
  }
  const [, name, task] = /^([^\s:]+):(\S+): cache (?:miss|hit|bypass)/.exec(line) ?? []
  if (task) streamOf(streams, `${name}:${task}`, task)
  const colon = streams.size > 0 ? line.search(/:(?: |$)/) : -1
  const stream = colon > 0 ? streams.get(line.slice(0, colon)) : undefined
  if (!stream) return false
  const text = line.slice(colon + 2)
  if (text === 'Done' || text === 'Failed') stream.end = text === 'Done' ? 'passed' : 'failed'
  else stream.lines.push(text)
  return true
}

/** Packages that run one after the other have no prefix. Each starts with a banner, and the failed ones are named. */
function splitAtBanners(whole: Stream): Stream[] {
  const failed = whole.lines.flatMap((line) => {
    const [, name, script] =
      /^npm (?:error|ERR!) +(?:in )?workspace:? (@?[^\s@]+)/.exec(line) ??
      /^\W{0,2}(?:ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|ERROR)\W{1,3}?(@?[^\s@]+)@\S* (\S+): `/.exec(line) ??
      []
    return name ? {name, script} : []
  })
  if (failed.length === 0) return [whole]
  const streams = new Map<string, Stream>()
  let stream = streamOf(streams, '', '')
  for (const line of whole.lines) {
    const [, name, script] = banner.exec(line) ?? []
    if (name && script) stream = streamOf(streams, name, script)
    if (script && stream.script === `pre${script}`) stream.script = script
    stream.lines.push(line)
  }
  for (const {name, script} of failed) Object.assign(streamOf(streams, name, ''), {end: 'failed'}, script && {script})
  return [...streams.values()]
}

function whyStopped(lines: readonly string[]): string | undefined {
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line))
  if (has(/^\W{0,2}ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL/)) {
    return 'pnpm stops at the first package that fails. Add `--no-bail` to run the rest.'
  }
  if (has(/^ ?Failed: +\S+#/) && !has(/command finished with error, but continuing/)) {
    return 'Turborepo stops at the first task that fails. Add `--continue` to run the rest.'
  }
  return undefined
}
