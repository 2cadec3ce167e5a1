/** What a shell file sets. Undefined is a value that only running the file would tell. */
export type ShellSettings = Map<string, string | undefined>

const part = String.raw`"(?:\\[^]|[^"\\])*"|'[^']*'|\\[^]|\$\{[^}]*\}|\$\([^)]*\)|\x60[^\x60]*\x60|[^\s;]`
const token = new RegExp(String.raw`#.*|[\n;]|(?:${part})+`, 'g')
const piece = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)|([^"'\\]+)|./gs
const declaration = /^(?:export|readonly|declare|typeset|-\w+)$/
const opensBlock = /^(?:if|case|for|while|until|\{|\w+\(\)\{)$/
const closesBlock = /^(?:fi|esac|done|\})$/

/** Reads the assignments in a shell file as text. The last one counts, as in the shell. */
export function shellSettings(text: string): ShellSettings {
  const settings: ShellSettings = new Map()
  let depth = 0
  for (const words of statementsIn(text)) {
    if (opensBlock.test(words[0] ?? '') || words.at(-1) === '{') depth += 1
    if (closesBlock.test(words[0] ?? '')) depth -= 1
    const assignments = words.filter((word) => !declaration.test(word) && word !== ':').map(assignmentIn)
    const isCertain = depth <= 0 && assignments.every(Boolean)
    for (const {name, value} of assignments.flatMap((each) => each ?? [])) {
      const fallback = value.match(new RegExp(String.raw`^("?)\$\{${name}:?[-=]([^}]*)\}\1$`))
      if (fallback && settings.get(name)) continue
      const [, quote = '', word = value] = fallback ?? []
      settings.set(name, isCertain ? literal(/^".*"$/.test(word) ? word : quote + word + quote) : undefined)
    }
  }
  // A quote that was left open swallows the lines below it, and their settings must not vanish.
  for (const [, name = ''] of text.matchAll(/^[ \t]*(?:export )?(\w+)=/gm))
    if (!settings.has(name)) settings.set(name, undefined)
  return settings
}

function statementsIn(text: string): string[][] {
  const statements: string[][] = [[]]
  const joined = text.replace(/\r\n?/g, '\n').replace(/^([^#\n]*)\\\n/gm, '$1')
  for (const word of joined.replace(/^([ \t]*(?:export )?\w+)[ \t]+=[ \t]*/gm, '$1=').match(token) ?? []) {
    if (/^[#\n;]/.test(word)) statements.push([])
    else statements.at(-1)?.push(word)
  }
  return statements
}

/** `NAME=value`, or the default in `: "${NAME:=value}"`. */
function assignmentIn(word: string): {name: string; value: string} | undefined {
  const [, name, value = word] = word.match(/^(\w+)=(.*)/s) ?? word.match(/^"?\$\{(\w+):?=/) ?? []
  if (name) return {name, value}
  const appended = word.match(/^(\w+)\+=/)?.[1]
  return appended ? {name: appended, value: `$${appended}`} : undefined
}

function literal(word: string): string | undefined {
  let text = ''
  for (const [, quoted, verbatim, escaped, bare] of word.matchAll(piece)) {
    const isExpanded = /[$`]/.test(quoted?.replace(/\\./gs, '') ?? '') || /[$`(&|<>“”‘’]/.test(bare ?? '')
    const value = quoted?.replace(/\\([$`"\\])/g, '$1') ?? verbatim ?? escaped ?? bare
    if (isExpanded || value === undefined) return undefined
    text += value
  }
  return text.trim()
}
