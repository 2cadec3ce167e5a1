/** What `--dry-run` shows. */
export interface Preview {
  order: {id: string; title: string}[]
  /** The first attempt's prompt. */
  prompt: string | null
}
