const token = /#.*|&&|\|\||[\n;|]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|&(?!&)|[^\s;|&])+/g
const keyword = /^(?:(?:then|else|do|time|exec|[({])\s+|\()+/

/** The simple commands of a piece of shell, with the variables filled in that it sets itself. */
export function commandsIn(script: string): string[] {
  const commands: string[][] = [[]]
  for (const word of withVariables(script.replace(/\\\n/g, ' ')).match(token) ?? []) {
    if (/^(#|&&|[\n;|])/.test(word)) commands.push([])
    else commands.at(-1)?.push(word)
  }
  return commands.map((words) => words.join(' ').replace(keyword, '')).filter(Boolean)
}

export function wordsOf(command: string): string[] {
  return command.match(token) ?? []
}

export function unquoted(word: string): string {
  return word.replace(/^(["'])(.*)\1$/, '$2')
}

/** Shell and Make set variables alike. The first value is the default. */
export function withVariables(text: string, source: string = text): string {
  const settings = [...source.matchAll(/^[ \t]*(?:export )?(\w+) *[:?]?= *("[^"\n]*"|'.*'|[^"'\n]*)$/gm)].reverse()
  const values = new Map(settings.map(([, name, value = '']) => [name, unquoted(value)]))
  return text.replace(/\$(?:[{(](\w+)[)}]|(\w+))/g, (whole, braced, bare) => values.get(braced ?? bare) ?? whole)
}

const launchers = [
  /\w+=(?:"[^"]*"|\S*)/,
  /cross-env|env|@?php(?: -d ?\S+)*|bunx|bundle exec|composer exec|(?:pnpm|npm|yarn) exec(?: --)?/,
  /(?:npx|c8|nyc)(?: -\S+)*/,
  /(?:uvx|(?:uv|poetry|pdm|pipenv|pipx) run)(?: (?:--(?:python|with|group|only-group|extra|from)|-p) \S+| -\S+)*/,
  /(?:\S*python[\d.]*|coverage run)(?: -[^m\s]\S*| dev| error)* -m/,
]
const launched = new RegExp(`^(?:(?:${launchers.map(({source}) => source).join('|')}) )*`)

/** The command from its program on, without what only launches it. */
export function withoutLauncher(command: string): string {
  return command
    .replace(/^(composer exec \S+) --/, '$1')
    .replace(launched, '')
    .replace(/^(\.\/)?(node_modules\/\.bin|vendor\/bin|\.?venv\/bin)\//, '')
}

const reportFlag =
  /^--?(cov|cov-.*|.*coverage.*|coverprofile|covermode|junit.*|colors?|reporter|output-format|error-format)(=|$)/
const takesValue =
  /^--?(cov|cov-report|cov-config|coverage-(clover|xml|html)|coverprofile|covermode|junit-?xml|reporter|output-format)$/

/** Without the arguments that only CI can fill in, and those that write reports for it. */
export function withoutCiArguments(command: string): string {
  const words = wordsOf(command.replace(/ \d?>.*/, ''))
  const isOpen = (word = ''): boolean => /\$[\w{(@*]|\{[^,]*\}/.test(word) && !word.startsWith("'")
  const kept = words.filter((word, index) => {
    const [before = '', after = ''] = [words[index - 1], words[index + 1]]
    if (isOpen(word) || reportFlag.test(word)) return false
    if (word.startsWith('-'))
      return !(
        isOpen(after) && /^(-[a-pr-uw-zA-Z]|--(features|target|python|group|\w*(dir|file|config\w*)))$/.test(word)
      )
    return !takesValue.test(before)
  })
  return kept.join(' ').replace(/ --$/, '')
}
