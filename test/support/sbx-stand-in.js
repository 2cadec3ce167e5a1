#!/usr/bin/env node
// Written from the reference of Docker's `sbx`. Like a container, `exec` hands on neither variables nor the folder.
import {spawnSync} from 'node:child_process'
import {appendFileSync, existsSync, readFileSync} from 'node:fs'
import {join} from 'node:path'

const {STAND_IN, PATH, HOME, SBX_SIGNED_OUT} = process.env
const log = join(STAND_IN, 'sbx.jsonl')
const args = process.argv.slice(2)
const earlier = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse) : []
const names = ['someone-elses', ...earlier.filter(([verb]) => verb === 'create').map((words) => words[2])]
const fail = (message) => {
  console.error(`ERROR: ${message}`)
  process.exit(1)
}

if (SBX_SIGNED_OUT) fail('not signed in')
appendFileSync(log, `${JSON.stringify(args)}\n`)
if (args[0] === 'ls') console.log(names.join('\n'))
if (args[0] === 'create') {
  if (names.includes(args[2]) || !/^[\w.+-]+$/.test(args[2])) fail('bad name')
  for (const path of args.slice(4)) if (!existsSync(path.replace(/:ro$/, ''))) fail(`no workspace ${path}`)
}
if (args[0] === 'exec') {
  const [, interactive, name, , command, ...rest] = args
  if (!names.includes(name)) fail('no such sandbox')
  const env = {STAND_IN, HOME, PATH: `${STAND_IN}/image:${PATH}`, INSIDE: name}
  const stdio = [interactive === '-i' ? 'inherit' : 'ignore', 'inherit', 'inherit']
  process.exit(spawnSync(command, rest, {cwd: '/', env, stdio}).status ?? 137)
}
