import {closeSync, openSync, readSync} from 'node:fs'
import {unlessMissing} from './files'
import {splitLines} from './lines'

/** Returns the lines that are new since the last call. An unfinished last line is held back until `isFinal`. */
export type NewLines = (isFinal: boolean) => string[]

const chunkBytes = 2 ** 16
const maxLineBytes = 2 ** 24

/** For a file that another process appends to, and that may not exist yet, or any longer. */
export function growingFile(file: string): NewLines {
  const lines: string[] = []
  const splitter = splitLines((line) => lines.push(line), maxLineBytes)
  let position = 0
  const readRest = (): void => {
    const descriptor = openSync(file, 'r')
    try {
      for (;;) {
        // A new buffer each time, because the splitter keeps parts of it.
        const chunk = Buffer.allocUnsafe(chunkBytes)
        const size = readSync(descriptor, chunk, 0, chunkBytes, position)
        if (size === 0) return
        position += size
        splitter.push(chunk.subarray(0, size))
      }
    } finally {
      closeSync(descriptor)
    }
  }
  return (isFinal) => {
    unlessMissing(readRest)
    if (isFinal) splitter.end()
    return lines.splice(0)
  }
}
