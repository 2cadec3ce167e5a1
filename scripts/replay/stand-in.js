// The replay's agent: it makes the change of the commit that its task is named after, and says done.
import {existsSync, readFileSync, writeFileSync} from 'node:fs'
import {text} from 'node:stream/consumers'
import {execaSync} from 'execa'
import {changesLockfile} from './history.js'
import {mergeFile} from './merge-file.js'

const git = (...args) => execaSync('git', ['--literal-pathspecs', ...args], {stripFinalNewline: false}).stdout

function apply({parent, hash}) {
  const diff = git('diff-tree', '-r', '-z', parent, hash)
  for (const [, oldMode, mode, oldBlob, blob, path] of diff.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)) {
    if (mode === '160000') {
      git('update-index', '--add', '--cacheinfo', mode, blob, path)
      git('submodule', 'update', '--init', '--recursive', '--', path)
      continue
    }
    // `init` or a formatting hook may have changed the file, or made it, and that change has to stay.
    const isEdited = mode.startsWith('100') && existsSync(path) && ![oldBlob, blob].includes(blobOf(path))
    if (isEdited) {
      const base = oldMode.startsWith('100') ? git('cat-file', 'blob', oldBlob) : ''
      writeFileSync(path, mergeFile(path, base, git('cat-file', 'blob', blob)))
    } else if (mode !== '000000' || existsSync(path)) git('restore', `--source=${hash}`, '--', path)
  }
}

function blobOf(path) {
  return git('hash-object', '--', path).trim()
}

if (process.argv.includes('--version')) {
  console.log('0.0.0 (replay stand-in)')
} else {
  await text(process.stdin)
  const {commits, setup} = JSON.parse(readFileSync(process.argv[2], 'utf8'))
  const commit = commits.find(({id}) => id === process.env.RALPH_TASK_ID)
  if (commit) {
    apply(commit)
    if (setup && changesLockfile(commit)) execaSync(setup, {shell: true, stdio: ['ignore', 2, 2]})
    console.log(`${commit.body || commit.subject}\n\n<TASK_DONE>`)
  } else console.log('<TASK_BLOCKED reason="No commit was made for this task.">')
}
