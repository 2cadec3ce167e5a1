import {parse} from 'node:path'
import {changesLockfile} from './history.js'

const conventional = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\(.*?\))?!?: (.+)$/
const importLine = '(^|[^[:alnum:]_])(import|require|include|use|mod)[ (]|from [\'"]'

const wordsOf = (text) => new Set(text.match(/[A-Za-z_]\w+/g))
const common = (some, others) => [...some].filter((one) => others.has(one))

/** One task for each commit, as a planner would write it. */
export async function planTasks(git, commits) {
  const changes = []
  const tasks = []
  for (const commit of commits) {
    const change = await describe(git, commit)
    const dependsOn = []
    for (const earlier of changes) if (await needs(git, change, earlier)) dependsOn.push(earlier.id)
    changes.push(change)
    const [, type, title = commit.subject || commit.id] = commit.subject.match(conventional) ?? []
    tasks.push({id: commit.id, type, title, description: `Make the change of commit ${commit.id}.`, dependsOn})
  }
  return tasks
}

async function describe(git, commit) {
  // With + and -, a diff's headers would pass for changed lines.
  const signs = ['--output-indicator-new=>', '--output-indicator-old=<']
  const lines = (await git('diff-tree', '-p', '-U0', ...signs, commit.parent, commit.hash)).split('\n')
  const marked = (sign) => wordsOf(lines.filter((line) => line.startsWith(sign)).join('\n'))
  const imports = wordsOf(await grep(git, '-E', importLine, commit.hash, '--', ...commit.files))
  return {...commit, added: marked('>'), removed: marked('<'), imports}
}

/** Read from the text alone, so it misses a need that shows only when the code runs. */
async function needs(git, later, earlier) {
  if (changesLockfile(earlier)) return true
  if (earlier.files.some((path) => later.files.includes(path) || later.imports.has(parse(path).name))) return true
  // It uses a name that the earlier commit brought in, or deletes one that the earlier commit stopped using.
  return (
    (await lacksAny(git, earlier.parent, common(later.added, earlier.added))) ||
    (await lacksAny(git, later.hash, common(later.removed, earlier.removed)))
  )
}

async function lacksAny(git, commit, words) {
  if (words.length === 0) return false
  const found = wordsOf(await grep(git, '-owF', ...words.flatMap((word) => ['-e', word]), commit))
  return words.some((word) => !found.has(word))
}

function grep(git, ...args) {
  return git('--literal-pathspecs', 'grep', '-hI', ...args).catch((error) => {
    if (error.exitCode === 1) return ''
    throw error
  })
}
