import {languageOf} from '../../model/tamper/languages'
import {endOfBrackets, scan} from '../../model/tamper/source'

const testModule = /#\[cfg\(test\)\]\s{0,80}(?:#\[[^\]]{0,200}\]\s{0,80}){0,5}(?:pub )?mod \w{1,80} ?[{;]/g
/** Rust's tests and doctests, Python's doctests, Vitest's tests in source, and Zig's. */
const inlineTest = /#\[(?:\w{1,20}::)?(?:rs)?test\b|\/\/[/!] ?```|^[ \t]{0,80}>>> |import\.meta\.vitest|^test "/gm

/** A Rust file's earlier code with its present test modules. Undefined if neither version has one. */
export function withPresentTests(path: string, before: string, after: string): string | undefined {
  const [old, present] = [splitOffTests(path, before), splitOffTests(path, after)]
  if (!old.tests && !present.tests) return undefined
  return old.code.trim() === present.code.trim() ? after : `${old.code}\n${present.tests}`
}

/** Whether putting `replacement` in a file's place takes tests out with the work. */
export function losesTests(path: string, text: string, replacement: string): boolean {
  const testsIn = (source: string): number => source.match(inlineTest)?.length ?? 0
  return !/\.(md|rst|txt)$/.test(path) && testsIn(text) > testsIn(replacement)
}

function splitOffTests(path: string, text: string): {code: string; tests: string} {
  const language = languageOf(path)
  const blanked = language?.inlineTests ? scan(text, language).code : ''
  const parts = {code: '', tests: ''}
  let done = 0
  for (const {0: head, index} of blanked.matchAll(testModule)) {
    if (index < done) continue
    parts.code += text.slice(done, index)
    done = head.endsWith(';') ? index + head.length : endOfBrackets(blanked, index, '{}')
    parts.tests += `${text.slice(index, done)}\n`
  }
  return {...parts, code: parts.code + text.slice(done)}
}
