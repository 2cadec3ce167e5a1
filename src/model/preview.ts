import type {Parallelism} from './parallelism'

/** What `--dry-run` shows. */
export interface Preview {
  order: {id: string; title: string}[]
  /** Only for a build. */
  parallelism?: Parallelism
  /** The first attempt's prompt. */
  prompt: string | null
}
