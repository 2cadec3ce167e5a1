import {jsonLines, type Scratch} from './scratch'

const gh = `#!/usr/bin/env node
const fs = require('node:fs')
const file = process.env.STAND_IN + '/pulls.jsonl'
const pulls = fs.readFileSync(file, 'utf8').split('\\n').filter(Boolean).map((line) => JSON.parse(line))
const args = process.argv.slice(2)
const flag = (name) => args.find((arg) => arg.startsWith('--' + name + '='))?.slice(name.length + 3)
const owner = {login: 'me'}
if (process.env.LOGGED_OUT) process.exit(4)
if (args[0] === 'repo') console.log(JSON.stringify({owner, defaultBranchRef: {name: 'main'}}))
if (args[1] === 'list') console.log(JSON.stringify(pulls.filter(({head}) => head === flag('head'))))
if (args[1] === 'edit') pulls.find(({url}) => url === args[2]).body = fs.readFileSync(0, 'utf8')
if (args[1] === 'create') {
  const url = 'https://github.example/me/shop/pull/' + (pulls.length + 1)
  const body = fs.readFileSync(0, 'utf8')
  pulls.push({url, body, head: flag('head'), draft: args.includes('--draft'), headRepositoryOwner: owner})
  console.log(url)
}
fs.writeFileSync(file, pulls.map((pull) => JSON.stringify(pull) + '\\n').join(''))
`

/** Gives the project a bare remote and a stand-in `gh`. Returns a reader of the pull requests. */
export function onGitHub(project: Scratch) {
  project.write('../bin/gh', gh, 0o755).write('../pulls.jsonl', '')
  project.sh(
    'git init -q --bare -b main ../remote.git && git remote add origin ../remote.git && git push -q origin main',
  )
  return () => jsonLines(project.read('../pulls.jsonl'))
}
