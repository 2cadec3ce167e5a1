import type {ReadStream} from 'node:tty'
import type {Family, ProcessEntry, ProcessId} from './processes'

export interface Command {
  command: string
  args: readonly string[]
  /** The arguments are a command line for cmd.exe, and must reach it unquoted. */
  verbatim?: boolean
}

/** A command with variables to add to its environment. */
interface Errand extends Command {
  env?: NodeJS.ProcessEnv
}

export interface ProcessControl {
  /** With `fromPid`, a pid given out a moment ago, the processes from before it may be left out. */
  list(fromPid?: number): ProcessEntry[]
  identify(pid: number): ProcessId | undefined
  /** Like `identify`, but undefined where `membersOf` has no use for the answer. */
  identifyLeader(pid: number): ProcessId | undefined
  isAlive(id: ProcessId): boolean
  /**
   * Parents come first: one that saw its child end would go on to its next step.
   * `known` has the start time, by pid, of each member found earlier.
   */
  membersOf(family: Family, known: ReadonlyMap<number, string>): ProcessId[]
  /** Without `force` they may clear up first, where the system has a way to ask that. */
  end(members: readonly ProcessId[], force: boolean): void
  /** Spawn options that keep the terminal's Ctrl+C from a child. */
  apart: {detached: boolean; windowsHide?: boolean}
  /** How the user asks us to stop. */
  stopSignals: readonly NodeJS.Signals[]
}

export interface Terminal {
  inForeground(): boolean
  /** Makes keys arrive one by one and unechoed, while Ctrl+C still interrupts. Undefined if that cannot be done. */
  takeKeys(): {input: ReadStream; release(): void} | undefined
}

/** All that differs between Linux, macOS and Windows. docs/how-it-works/platforms.md has the limits of each. */
export interface Platform {
  processes: ProcessControl
  terminal: Terminal

  /** Runs a gate, a hook of the config or `worktree.setup`. */
  shell(commandLine: string): Command
  /** Set where a planner must be told not to write its commands for `sh`. */
  shellName?: string
  /** The name to start a program by, so that a file of that name in the project is never taken for it. */
  locate(program: string): string
  /** What to start so that the program gets exactly these arguments, or why that cannot be done. */
  startable(command: Command): Command | {refusal: string}
  /** Runs the file as git runs a hook, with any further arguments. Undefined if git would pass over it. */
  gitHook(file: string): Command | undefined
  /** Whether a Linux sandbox can know the project by the same path as we do. */
  sharesPathsWithSandboxes: boolean
  python: {inVenv: string; onPath: string}

  /** Replaces `to` in one step. */
  rename(from: string, to: string): void
  /** Where programs keep a user's settings and state, unless the XDG variables say otherwise. */
  userFolders(): {config: string; state: string}

  /** Shows a notification. The text never becomes part of a script. */
  notifier(title: string, body: string): Errand
  /** Ways to hand a file to the desktop, best first. */
  openers(file: string): Command[]
  /** Commands that keep the machine awake until their stdin closes, best first. */
  sleepInhibitors: readonly Command[]
}
