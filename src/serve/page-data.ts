// What passes between the server and the page. Every string is text, never markup.

export type Tone = 'good' | 'bad' | 'caution' | 'idle'

export type Group = 'needs' | 'look' | 'done' | 'open' | 'skipped' | 'earlier'

export interface TaskEntry {
  id: string
  title: string
  group: Group
  status: 'pending' | 'in_progress' | 'completed' | 'blocked' | 'failed' | 'skipped'
  label: string
  tone: Tone
  /** Why it deserves a look. */
  signs: string[]
  /** Changes with its status, and when it is built anew. */
  version: string
}

/** Positions are percentages of the run, and those of its stages of the bar. */
interface Bar {
  taskId: string
  description: string
  tone: Tone
  lane: number
  left: number
  width: number
  marks: {stage: string; left: number; width: number}[]
}

export interface Overview {
  revision: string
  project: string
  headline: string
  subtitle: string
  isLive: boolean
  figures: {label: string; value: string}[]
  bars: Bar[]
  /** What concerns the run and no one task. */
  notices: {text: string; commands: string[]}[]
  warnings: string[]
  tasks: TaskEntry[]
}

export interface TaskPage {
  facts: string
  description: string | null
  criteria: string[]
  /** What the task waits for, and what the agent, the reviewer and the checks said. */
  remarks: {heading: string; text: string; tone: Tone}[]
  tries: {outcome: string; tone: Tone; facts: string; reason: string | null; output: string | null}[]
  /** Null if it has neither a commit nor parked work. */
  files: FileView[] | null
}

export interface FileView {
  path: string
  oldPath: string | null
  added: number
  removed: number
  /** Why it is not shown unasked. */
  folded: string | null
  /** Null until a folded file is asked for, and for one that cannot be shown. */
  hunks: Hunk[] | null
}

export interface Hunk {
  header: string
  lines: DiffLine[]
}

export interface DiffLine {
  oldNumber: number | null
  newNumber: number | null
  tokens: Token[]
}

export type Token = [text: string, classes: string]

/** The requests that the page has a button for. */
export type PageRequest =
  | {type: 'retry' | 'skip' | 'undo'; taskId: string}
  | {type: 'answer' | 'hint'; taskId: string; text: string}
  | {type: 'redo'; taskId: string; text: string; fresh: boolean}

/** The body of every answer that is not a success. */
export interface Failure {
  message: string
  nextStep: string
}

export interface Done {
  message: string
  warnings: string[]
}
