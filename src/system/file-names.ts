import {isUtf8} from 'node:buffer'

// A file's name is bytes. Each byte that is not UTF-8 is held as a lone surrogate, so that the name can be given back.
const oddByte = /([\udc80-\udcff])/u
const firstSurrogate = 0xdc00

export function namesFrom(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const part = Buffer.from(run, 'latin1')
    return isUtf8(part) ? part.toString() : String.fromCharCode(...[...part].map((byte) => firstSurrogate + byte))
  })
}

export function bytesOf(name: string): Buffer {
  const parts = name.split(oddByte)
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - firstSurrogate) : Buffer.from(part))),
  )
}

export function isUtf8Name(name: string): boolean {
  return !oddByte.test(name)
}

/** With each odd byte as `\xe9`. */
export function spelledOut(name: string): string {
  return name.replace(new RegExp(oddByte, 'gu'), (odd) => `\\x${(odd.charCodeAt(0) - firstSurrogate).toString(16)}`)
}

/** The folders that a relative path leads through, outermost first. */
export function foldersOf(path: string): string[] {
  const names = path.replace(/\/$/, '').split('/')
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'))
}
