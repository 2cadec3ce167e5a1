import picomatch from 'picomatch'

/** One simple command of a shell line. */
export interface Link {
  /** The operator before it. */
  after: string
  words: string[]
}

interface Scripts {
  /** Those of the package.json in the gate's folder. */
  own: Readonly<Record<string, string>>
  /** What is known of those in other folders. */
  elsewhere: Readonly<Record<string, string>>
}

const token = /&&|\|\||[;\n|&]|(?:\d?[<>]&\d?|"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s;|&()])+/gs
const otherFolder = /^(?:--prefix|--dir|--cwd|-C)(?:=|$)/

/** The commands that a line runs, in order, with package scripts replaced by their own. */
export function linksOf(command: string, scripts: Scripts, callers: readonly string[] = []): Link[] {
  let here = scripts
  return split(command).flatMap((link) => {
    const elsewhere = {...here, own: here.elsewhere}
    if (/^(?:cd|pushd)$/.test(link.words[0] ?? '')) here = elsewhere
    const inner = expand(link.words, link.words.some((word) => otherFolder.test(word)) ? elsewhere : here, callers)
    return inner.length > 0 ? inner.map((one, at) => (at === 0 ? {...one, after: link.after} : one)) : [link]
  })
}

export function runsWorkspaces(words: readonly string[]): boolean {
  const line = words.join(' ').split(' -- ')[0] ?? ''
  return (
    /(?:^|[ /])(?:turbo|lerna|nx)(?: |$)|^yarn workspaces? |^npm .*(?<= )(?:-ws?|--workspaces?)\b/.test(line) ||
    /^(?:pnpm|bun) (?:.* )?(?:-r|--recursive|-F|--filter)\b/.test(line)
  )
}

export function runsInParallel(words: readonly string[]): boolean {
  const line = words.join(' ')
  return /(?:^|[ /])(?:run-p|concurrently)(?: |$)|(?:run-s|npm-run-all2?) (?:.* )?(?:-[pc]|--parallel|--continue-on-error)\b/.test(
    line,
  )
}

function split(command: string): Link[] {
  const links: Link[] = [{after: '&&', words: []}]
  for (const [text] of command.replaceAll('\\\n', ' ').replaceAll('&>', '>').matchAll(token)) {
    const words = links.at(-1)?.words ?? []
    if (/^(?:&&|\|\||[;\n|&])$/.test(text)) {
      if (words.length > 0) links.push({after: text === '\n' ? ';' : text, words: []})
    } else if (words.length > 0 || !/^(?:\w+=|(?:npx|env|cross-env|exec|time|[{}])$)/.test(text)) {
      words.push(text.replace(/^(["'])(.*)\1$/s, '$2'))
    }
  }
  return links.filter(({words}) => words.length > 0)
}

function expand(words: readonly string[], scripts: Scripts, callers: readonly string[]): Link[] {
  const [program = '', flag = '', line] = words
  if (/^(?:ba|z)?sh$/.test(program) && /^-\w*c$/.test(flag) && line) return linksOf(line, scripts, callers)
  if (runsWorkspaces(words) || runsInParallel(words)) return []
  const has = (name: string): boolean => Object.hasOwn(scripts.own, name) && !callers.includes(name)
  const called = scriptsCalled(words, Object.keys(scripts.own))
  if (!called.every(has)) return []
  return called
    .flatMap((name) => [`pre${name}`, name, `post${name}`].filter(has))
    .flatMap((name) => linksOf(scripts.own[name] ?? '', scripts, [...callers, name]))
}

function scriptsCalled([program = '', ...rest]: readonly string[], names: readonly string[]): string[] {
  const args = rest.filter(
    (word, at) => !/^(?:-|\d?[<>])/.test(word) && !/^(?:--prefix|--dir|--cwd|-C|\d?>+)$/.test(rest[at - 1] ?? ''),
  )
  if (/^(?:run-s|npm-run-all2?)$/.test(program)) {
    const asPath = (name: string): string => name.replaceAll(':', '/')
    return args.flatMap((arg) => {
      const pattern = arg.split(' ')[0] || arg
      return pattern.includes('*') ? names.filter((name) => picomatch.isMatch(asPath(name), asPath(pattern))) : pattern
    })
  }
  const [first = '', second = ''] = args
  if (program === 'node') return rest[0] === '--run' ? [first] : []
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(program)) return []
  if (first === 'run' || first === 'run-script') return [second]
  if (program === 'bun' && first === 'test') return []
  return [first === 't' ? 'test' : first]
}
