import {cpSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {applyEdits, modify, parse} from 'jsonc-parser'
import {bundle, checkout} from '../bundle.js'

const standIn = fileURLToPath(new URL('stand-in.js', import.meta.url))

/** The program as it ships, built from this checkout, with the stand-in as an agent in the user's config. */
export async function installProduct(scratch) {
  for (const name of ['package.json', 'bin']) cpSync(join(checkout, name), scratch.path('cli', name), {recursive: true})
  await bundle(scratch.path('cli'))
  scratch.write('home/.config/ralph-wiggum/config.json', {
    customAgents: {replay: {command: process.execPath, args: [standIn, scratch.path('commits.json')]}},
    keepAwake: false,
  })
  const cli = (dir, args, options) =>
    scratch.in(dir, options)(process.execPath, [scratch.path('cli/bin/run.js'), ...args])

  return {
    /** Returns the config that it wrote. */
    async init(dir, ...flags) {
      scratch.write('logs/init.log', (await cli(dir, ['init', '-y', '--agent', 'replay', ...flags])).all)
      return parse(readFileSync(ourFile(dir, 'config.json'), 'utf8'))
    },
    async build(dir, flags) {
      const {exitCode, stdout, stderr, all} = await cli(dir, ['build', '--json', ...flags], {reject: false})
      scratch.write('logs/build.log', all)
      const lines = stdout.split('\n').filter((line) => line.startsWith('{"'))
      const events = lines.map((line) => JSON.parse(line))
      const message = events.findLast(({type}) => type === 'run-ended')?.message ?? (stderr || stdout)
      return {exitCode, events, message}
    },
  }
}

/** Sets a key in one of our files, as a user would in an editor. */
export function setKey(dir, name, key, value) {
  const json = readFileSync(ourFile(dir, name), 'utf8')
  const edits = modify(json, [key], value, {formattingOptions: {insertSpaces: true, tabSize: 2}})
  writeFileSync(ourFile(dir, name), applyEdits(json, edits))
}

function ourFile(dir, name) {
  return join(dir, '.ralph-wiggum', name)
}
