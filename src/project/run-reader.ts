import {basename, join} from 'node:path'
import type {EventOf, RunEvent} from '../model/events'
import {growingFile, type NewLines} from '../system/growing-file'
import {eventsIn, journalFile} from './journal'
import {type Project, pathOf} from './locate'

/** Which of an attempt's logs stands for its output: the decoded one, the bytes as they came, or the prompt. */
export type Source = 'output' | 'raw' | 'prompt'

type Started = EventOf<'attempt-started'>
type NewOutput = (isFinal: boolean) => RunEvent[]

/** A run's journal with its attempts' logs woven in, as `agent-output` events, read as they grow. */
export class RunReader {
  private readonly journal: NewLines
  private readonly open = new Map<number, {read: NewOutput; held: RunEvent[]}>()

  constructor(
    private readonly project: Project,
    private readonly runId: string,
    private readonly source: Source,
    private readonly wantsOutput: (attempt: Started, isOver: boolean) => boolean,
  ) {
    this.journal = growingFile(journalFile(project, runId))
  }

  /** What is new since the last call. `isFinal` says that nothing more will be written. */
  *read(isFinal: boolean): Generator<RunEvent> {
    const events = eventsIn(this.journal(isFinal))
    const over = new Set(events.flatMap((event) => (event.type === 'attempt-ended' ? event.iteration : [])))
    for (const event of events) {
      yield* this.output((iteration) => over.has(iteration), event.at)
      if (event.type === 'attempt-ended') {
        // The clock may have been set back meanwhile.
        yield* this.open.get(event.iteration)?.held ?? []
        this.open.delete(event.iteration)
      }
      yield event
      if (event.type === 'attempt-started' && this.wantsOutput(event, over.has(event.iteration)))
        this.open.set(event.iteration, {read: this.logOf(event), held: []})
    }
    yield* this.output(() => isFinal)
  }

  private *output(isOver: (iteration: number) => boolean, until?: string): Generator<RunEvent> {
    for (const [iteration, log] of this.open) {
      log.held = log.held.concat(log.read(isOver(iteration)))
      const later = until === undefined ? -1 : log.held.findIndex(({at}) => at > until)
      yield* log.held.splice(0, later === -1 ? log.held.length : later)
    }
  }

  private logOf({log, iteration, at}: Started): NewOutput {
    if (!log) return () => []
    const file = (ending: string): NewLines =>
      growingFile(join(pathOf(this.project, 'logs'), this.runId, `${basename(log)}.${ending}`))
    if (this.source === 'output') {
      const lines = file('output.jsonl')
      return (isFinal) => eventsIn(lines(isFinal)).filter(({type}) => type === 'agent-output')
    }
    const files = (this.source === 'raw' ? ['stdout.log', 'stderr.log'] : ['prompt.md']).map(file)
    return (isFinal) =>
      files.flatMap((lines, index) =>
        lines(isFinal).map(
          (text): RunEvent => ({type: 'agent-output', at, iteration, kind: index ? 'stderr' : 'text', text}),
        ),
      )
  }
}
