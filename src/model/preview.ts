import type {Estimate} from './estimate'
import type {Parallelism} from './parallelism'

/** What `--dry-run` shows. */
export interface Preview {
  /** What `--sync` and `--import-label` would do before that. */
  first?: string[]
  order: {id: string; title: string}[]
  /** Only for a build. */
  parallelism?: Parallelism
  estimate?: Estimate
  /** The first attempt's prompt. */
  prompt: string | null
}
