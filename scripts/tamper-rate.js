// How often the tamper flags fire on real history: npm run tamper-rate -- [REPO] [REVISION RANGE]
import {fileURLToPath} from 'node:url'
import {build} from 'esbuild'
import {execa} from 'execa'

const [repository = '.', range = 'HEAD'] = process.argv.slice(2)
// History does not record a project's gates. The usual package.json scripts are watched without any.
const gates = []

async function git(...args) {
  const options = {cwd: process.env.INIT_CWD, stripFinalNewline: false, reject: false}
  const {stdout, stderr, failed, shortMessage} = await execa('git', ['-C', repository, ...args], options)
  if (!failed) return stdout
  console.error(stderr?.trim() || shortMessage)
  process.exit(2)
}

async function loadDetector() {
  const {outputFiles} = await build({
    entryPoints: [fileURLToPath(new URL('../src/model/tamper/findings.ts', import.meta.url))],
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
  })
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)
}

/** Only a regular file has text: a missing side, a link and a submodule have other modes. */
async function textOf(mode, blob) {
  return mode.startsWith('100') ? git('cat-file', 'blob', blob) : undefined
}

async function watchedFiles(commit) {
  const diff = await git('diff-tree', '-r', '-z', '--root', '--no-renames', '--no-commit-id', commit)
  const files = []
  for (const [, oldMode, mode, oldBlob, blob, path] of diff.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)) {
    const after = await textOf(mode, blob)
    if (isWatched(path, after, gates)) files.push({path, before: await textOf(oldMode, oldBlob), after})
  }
  return files
}

const {findTampering, isWatched} = await loadDetector()
const log = await git('log', '--no-merges', '--reverse', '--format=%h %s', range, '--')
const commits = log.split('\n').filter(Boolean)
let flagged = 0
for (const commit of commits) {
  const findings = findTampering(await watchedFiles(commit.split(' ')[0]), gates)
  if (findings.length === 0) continue
  flagged++
  console.log([commit, ...findings].join('\n  '))
}
const percent = ((100 * flagged) / Math.max(1, commits.length)).toFixed(1)
console.log(`Flagged ${flagged} of ${commits.length} commits (${percent}%).`)
