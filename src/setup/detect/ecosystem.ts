import type {Folder} from './folder'

/** In the order that gates run: a build may be needed by the rest, and tests are slowest. */
export const kinds = ['build', 'types', 'lint', 'format', 'test'] as const
export type Kind = (typeof kinds)[number]

/** A program that checks. `gate` gives its usual call, where the one in the repository would suit only CI, or '' for no gate. */
type Tool = [kind: Kind, call: RegExp, gate?: (folder: Folder, command: string) => string]

export interface Ecosystem {
  name: string
  /** Matches a file of such a project. */
  marker: RegExp
  tools: Tool[]
  /** What goes before a tool's name to run the project's own copy. */
  launcher?: (folder: Folder) => string
  /** What such a project usually runs, for when its CI does not say. Of each inner list, the first that can serve. */
  usual: (folder: Folder) => (string | string[])[]
}

/** For tables of commands that apply only sometimes. */
export function when(condition: boolean, ...commands: string[]): string[] {
  return condition ? commands : []
}
