export interface LineSplitter {
  push(chunk: Buffer): void
  end(): void
}

const newline = 0x0a

/** Splits on `\n` alone. A line longer than `maxBytes` is cut there, so memory is bounded whatever arrives. */
export function splitLines(onLine: (line: string) => void, maxBytes: number): LineSplitter {
  let parts: Buffer[] = []
  let held = 0
  const hold = (part: Buffer): void => {
    const kept = part.subarray(0, maxBytes - held)
    if (kept.length > 0) parts.push(kept)
    held += kept.length
  }
  const flush = (): void => {
    const line = (parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts)).toString()
    parts = []
    held = 0
    onLine(line.endsWith('\r') ? line.slice(0, -1) : line)
  }
  return {
    push(chunk) {
      let start = 0
      for (let end = chunk.indexOf(newline); end !== -1; end = chunk.indexOf(newline, start)) {
        hold(chunk.subarray(start, end))
        flush()
        start = end + 1
      }
      hold(chunk.subarray(start))
    },
    end() {
      if (held > 0) flush()
    },
  }
}
