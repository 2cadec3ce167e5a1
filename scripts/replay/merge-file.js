import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import {execaSync} from 'execa'
import {applyEdits, modify, parse} from 'jsonc-parser'

/** The text of the file at `path` with the change from `base` to `wanted`. Where the two collide, both stay. */
export function mergeFile(path, base, wanted) {
  const {failed, stdout} = mergeLines(path, base, wanted, [])
  if (!failed) return stdout
  if (!/\.jsonc?$/.test(path)) return mergeLines(path, base, wanted, ['--union']).stdout
  // Both sides' lines, one after the other, would not be JSON.
  return withAdditions(wanted, parse(base), parse(readFileSync(path, 'utf8')), [])
}

/** Throws only for a file that git cannot merge at all, such as a binary one. */
function mergeLines(path, base, wanted, flags) {
  const folder = mkdtempSync(join(tmpdir(), 'merge-'))
  const sides = [join(folder, 'wanted'), join(folder, 'base'), path]
  writeFileSync(sides[0], wanted)
  writeFileSync(sides[1], base)
  const result = execaSync('git', ['merge-file', '-p', ...flags, '--', ...sides], {
    stripFinalNewline: false,
    reject: false,
  })
  rmSync(folder, {recursive: true})
  if (result.exitCode > 127) throw result
  return result
}

/** Adds to `json` the keys and list items that `edited` has and `base` lacks. */
function withAdditions(json, base, edited, keys) {
  if (isDeepStrictEqual(base, edited)) return json
  if (edited?.constructor === Object) {
    return Object.keys(edited).reduce(
      (text, key) => withAdditions(text, base?.[key], edited[key], [...keys, key]),
      json,
    )
  }
  const present = keys.reduce((value, key) => value?.[key], parse(json))
  if (!Array.isArray(edited) || !Array.isArray(present)) return applyEdits(json, modify(json, keys, edited, {}))
  const known = [base, present].flat()
  return edited
    .filter((item) => !known.some((other) => isDeepStrictEqual(item, other)))
    .reduce((text, item) => applyEdits(text, modify(text, [...keys, -1], item, {})), json)
}
