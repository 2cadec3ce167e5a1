import {createReadStream} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {createInterface} from 'node:readline'
import type {SessionFiles} from '../agents/agent'
import type {Allowance} from '../model/allowance'
import {filesBelow} from '../system/files'

/** The last that a session's file says of the allowance. A file that is missing or cannot be read says nothing. */
export async function storedAllowance(
  files: SessionFiles,
  sessionId: string,
  env: NodeJS.ProcessEnv,
): Promise<Allowance | undefined> {
  const folder = files.folder(env, homedir())
  let latest: Allowance | undefined
  try {
    const name = filesBelow(folder).find((path) => path.endsWith(files.nameEnd(sessionId)))
    if (!name) return undefined
    for await (const line of createInterface(createReadStream(join(folder, name))))
      latest = files.allowanceIn(line) ?? latest
    return latest
  } catch {
    return undefined
  }
}
