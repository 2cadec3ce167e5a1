import {expect, it} from 'vitest'
import {bytesOf, isUtf8Name, namesFrom} from '../../src/system/file-names'

it('gives back every byte of a name, and leaves the UTF-8 names beside it as they are', () => {
  for (let byte = 0x80; byte <= 0xff; byte += 1) {
    const bytes = Buffer.concat([Buffer.from('shöp 💩\0a'), Buffer.of(byte)])
    const [good, odd] = namesFrom(bytes).split('\0')
    expect([good, isUtf8Name(good), isUtf8Name(odd)]).toEqual(['shöp 💩', true, false])
    expect(bytesOf(namesFrom(bytes))).toEqual(bytes)
  }
})
