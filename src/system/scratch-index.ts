import {randomUUID} from 'node:crypto'
import {mkdirSync, rmSync} from 'node:fs'
import {join} from 'node:path'

/** Git commands that are given `env` use an index in `folder`, which starts empty and is removed afterwards. */
export async function withScratchIndex<Result>(
  folder: string,
  use: (env: {GIT_INDEX_FILE: string}) => Promise<Result>,
): Promise<Result> {
  const env = {GIT_INDEX_FILE: join(folder, `ralph-index-${randomUUID()}`)}
  mkdirSync(folder, {recursive: true})
  try {
    return await use(env)
  } finally {
    rmSync(env.GIT_INDEX_FILE, {force: true})
  }
}
