import {bin, interleaved, median, probe, spread, tasksOf, withProject} from './project.js'

/** The CPU time of a command and all that it started, which only its parent can know. */
export async function cpuMs(run, ...args) {
  const {stderr} = await run('bash', [
    '-ec',
    'TIMEFORMAT="%3U %3S"; time "$@" >/dev/null',
    'time',
    process.execPath,
    ...args,
  ])
  return stderr.split(' ').reduce((sum, seconds) => sum + 1000 * Number(seconds), 0)
}

export function statusCpu() {
  return withProject({tasks: tasksOf(20)}, async ({run, node}) => {
    await node(bin, 'build')
    const [status, bare] = await interleaved(
      41,
      () => cpuMs(run, bin, 'status'),
      () => cpuMs(run, '-e', '0'),
    )
    return [
      `${(median(status) - median(bare)).toFixed(0)} ms of CPU above node -e 0: ${spread(status)} against ${spread(bare)}`,
    ]
  })
}

export async function flood() {
  const event = JSON.stringify({type: 'assistant', message: {content: [{type: 'text', text: 'word '.repeat(200)}]}})
  const peakWith = (before) => () =>
    withProject({tasks: tasksOf(1), before}, async ({node, samples}) => {
      await node('--require', probe, bin, 'build')
      return samples().at(-1).peakMiB
    })
  const floods = [`yes '${event}' | head -c 200000000; echo`, "head -c 200000000 /dev/zero | tr '\\0' x; echo", '']
  const [events, oneLine, quiet] = await interleaved(3, ...floods.map(peakWith))
  return [
    `peak MiB: ${spread(events)} for 200 MB of events, ${spread(oneLine)} for one line, ${spread(quiet)} for a quiet agent`,
  ]
}

/** On a pseudo-terminal, where the live view is drawn, from the 10th second to the 40th. */
export async function idle() {
  const limit = JSON.stringify({type: 'result', is_error: true, result: 'Rate limit reached. Try again in 2 hours.'})
  const share = (before, args, expected) =>
    withProject({tasks: tasksOf(1), before}, async ({run, samples}) => {
      const command = `stty cols 120 rows 40; exec timeout --foreground 42 "$NODE" --require "$PRELOAD" ${args}`
      const env = {NODE: process.execPath, PRELOAD: probe, BIN: bin, PROBE_AT: '10000,40000'}
      const {stdout} = await run({env, reject: false})('script', ['-qec', command, '/dev/null'])
      if (!stdout.includes(expected)) throw new Error(`It did not idle:\n${stdout}`)
      const [from, to] = samples()
      return `${((100 * (to.cpuMs - from.cpuMs)) / (to.atMs - from.atMs)).toFixed(2)}%`
    })
  const [thinking, waiting, bare] = await Promise.all([
    share('sleep 60', '"$BIN" build', 'thinking'),
    share(`echo '${limit}'; exit 1`, '"$BIN" build', 'Waiting for'),
    share('', `-e 'console.log("asleep"); setTimeout(() => {}, 60000)'`, 'asleep'),
  ])
  return [`CPU: ${thinking} while an agent thinks, ${waiting} while a limit is waited out, ${bare} for a sleeping Node`]
}
