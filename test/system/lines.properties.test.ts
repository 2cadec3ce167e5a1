import fc from 'fast-check'
import {expect, test} from 'vitest'
import {splitLines} from '../../src/system/lines'
import {holds} from '../support/seeded'

const piece = fc.oneof(
  fc.constantFrom('\n', '\n', '\r\n', '\r', 'word', 'é', '🙂', '\u2028', '\0').map((text) => Buffer.from(text)),
  fc.uint8Array({maxLength: 4}),
)
const noise = fc.array(piece, {maxLength: 40, size: 'max'}).map((pieces) => Buffer.concat(pieces))
const chunkSizes = fc.array(fc.nat(9), {maxLength: 40, size: 'max'})

function feed(bytes: Buffer, sizes: number[], maxBytes: number) {
  const lines: string[] = []
  const splitter = splitLines((line) => lines.push(line), maxBytes)
  let offset = 0
  for (const size of [...sizes, bytes.length]) {
    splitter.push(bytes.subarray(offset, offset + size))
    offset += size
  }
  return {lines, splitter}
}

/** Sees all of the input at once, as one character per byte. */
function model(bytes: Buffer, maxBytes: number) {
  const rows = bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? []
  return rows.map((row) =>
    Buffer.from(row.replace('\n', '').slice(0, maxBytes).replace(/\r$/, ''), 'latin1').toString(),
  )
}

test('any bytes in any chunks give the lines of the whole, each cut at the limit', () => {
  holds(
    fc.property(noise, chunkSizes, fc.integer({min: 1, max: 30}), (bytes, sizes, maxBytes) => {
      const {lines, splitter} = feed(bytes, sizes, maxBytes)
      splitter.end()
      splitter.end()
      expect(lines).toEqual(model(bytes, maxBytes))
    }),
  )
})

test('text comes back as it was written, even when a chunk ends inside a character', () => {
  const line = fc.string({unit: 'binary'}).map((text) => text.replace(/[\r\n]/g, ''))
  holds(
    fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), chunkSizes, (written, eol, sizes) => {
      const bytes = Buffer.from(written.map((text) => text + eol).join(''))
      expect(feed(bytes, sizes, 1000).lines).toEqual(written)
    }),
  )
})

test('a line is delivered with its newline, and not before', () => {
  holds(
    fc.property(noise, chunkSizes, fc.integer({min: 1, max: 30}), (bytes, sizes, maxBytes) => {
      expect(feed(bytes, sizes, maxBytes).lines).toHaveLength(bytes.filter((byte) => byte === 0x0a).length)
    }),
  )
})
