import {existsSync, readFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {Config, Parser} from '@oclif/core'
import {expect, inject, test} from 'vitest'
import {checkout} from '../../../scripts/bundle.js'
import {extraKeys, planSchema} from '../../../src/model/plan'
import {cli} from '../../../src/model/text'
import {parseLayer} from '../../../src/project/config'
import {parsePlanShape} from '../../../src/project/plan-store'
import {jsonExamplesIn, nodesIn, pages, textOf} from '../../support/manual'

const {commands, topics} = await Config.load(join(inject('bin'), '../..'))
const firstWords = new Set(commands.map(({id}) => id.split(':')[0]))

test.each(pages)('the commands, JSON and links in %s are right', async (page) => {
  expect(await faultsIn(page, textOf(page))).toEqual([])
})

test.each([
  [`\`${cli} biuld\``, 'no such command'],
  [`\`${cli} task ad x\``, 'no such command'],
  [`\`\`\`sh\ncd x && npx ${cli} build \\\n  --fast # go\n\`\`\``, 'Nonexistent flag: --fast'],
  [`\`${cli} build --max-time 8\``, 'not a duration'],
  [`\`${cli} init --quality superb\``, 'one of'],
  [`\`${cli} task show\``, 'Missing 1 required arg'],
  [`\`${cli} report --json --open\``, 'cannot also be provided'],
  [`\`eval "$(${cli} completion csh)"\``, 'one of'],
  ['`build --fast`', 'no flag --fast'],
  ['`task ad TEXT`', 'no such command'],
  ['```json\n{"tamper": "flag",}\n```', 'not JSON'],
  ['```json\n{"limits": {"timout": "5m"}}\n```', 'unknown key'],
  ['`"keepAwake": "no"`', 'expected boolean'],
  ['```json\n{"id": "a", "title": "A", "verfy": []}\n```', 'unknown key verfy'],
  ['```json\n{"specs": [{"id": "a", "status": "done"}]}\n```', 'expected one of'],
  ['[a](nowhere.md)', 'no such file'],
  ['![a](images/none.png)', 'no such file'],
  ['[a](architecture.md#nowhere)', 'no such heading'],
  ['# Here\n[a](#there)', 'no such heading'],
])('the check finds the fault in %j', async (markdown, fault) => {
  expect(await faultsIn('docs/page.md', markdown)).toEqual([expect.stringContaining(fault)])
})

async function faultsIn(page, markdown) {
  const checks = [
    ...commandLinesIn(markdown).map(({line, words}) => [line, words.join(' '), () => checkCommandLine(words)]),
    ...mentionsIn(markdown).map(({line, words}) => [line, words.join(' '), () => checkMention(words)]),
    ...jsonExamplesIn(markdown).map((example) => [example.line, example.kind, () => checkJson(example)]),
    ...linksIn(markdown).map(({line, url}) => [line, url, () => checkLink(url, page, markdown)]),
  ]
  const faults = []
  for (const [line, what, check] of checks) {
    try {
      await check()
    } catch (error) {
      faults.push(`${page}:${line}: ${what}: ${error.message}`)
    }
  }
  return faults
}

/** Each simple command in a piece of shell, as its words. */
function shellCommands(text) {
  const tokens = text.replaceAll('\\\n', ' ').match(/#.*|[\n;&|<>()]|(?:"(?:\\.|[^"])*"|'[^']*'|[^\s;&|<>()])+/g) ?? []
  const found = [[]]
  for (const token of tokens) {
    if (/^[#\n;&|<>()]/.test(token)) found.push([])
    else found.at(-1).push(token.replace(/"((?:\\.|[^"])*)"|'([^']*)'/g, '$1$2'))
  }
  return found
}

/** What follows our name where it is the program, also behind a prompt, `npx` or a variable, and in `"$(…)"`. */
function commandLinesIn(markdown) {
  return nodesIn(markdown, 'code', 'inlineCode')
    .filter(({lang}) => !lang || /^(sh|bash|zsh|fish|console|powershell)$/.test(lang))
    .flatMap(({value, line}) => [value, ...(value.match(/(?<="\$\().*?(?=\)")/g) ?? [])].map((text) => ({text, line})))
    .flatMap(({text, line}) =>
      shellCommands(text).flatMap((words) => {
        const start = words.findIndex((word) => !/^(\$|npx|\w+=.*)$/.test(word))
        return words[start] === cli && words.length > start + 1 ? {line, words: words.slice(start + 1)} : []
      }),
    )
}

/** A sentence leaves out our name, and may leave out values or put placeholders for them. */
function mentionsIn(markdown) {
  return nodesIn(markdown, 'inlineCode')
    .map(({value, line}) => ({line, words: shellCommands(value)[0]}))
    .filter(({words}) => words.length > 1 && firstWords.has(words[0]))
}

function commandOf(typed) {
  const words = typed.filter((word, index) => word !== '-C' && typed[index - 1] !== '-C')
  const command = commands.findLast(({id}) => id.split(':').every((word, index) => word === words[index]))
  if (!command) throw new Error('no such command')
  const ours = command.afterDashes && words.includes('--') ? words.indexOf('--') : undefined
  return {command, argv: words.slice(command.id.split(':').length, ours)}
}

async function checkCommandLine(words) {
  const asksForHelp = ['--help', '-h'].includes(words.at(-1))
  if (words.length === 1 && (asksForHelp || words[0] === '--version')) return
  if (asksForHelp && words.length === 2 && topics.some(({name}) => name === words[0])) return
  const {command, argv} = commandOf(words)
  if (asksForHelp) return
  const {args, flags, strict} = await command.load()
  await Parser.parse(argv, {args, flags, strict})
}

function checkMention(words) {
  const {command, argv} = commandOf(words)
  const known = Object.values(command.flags).flatMap(({name, char, allowNo}) => [
    `--${name}`,
    char && `-${char}`,
    allowNo && `--no-${name}`,
  ])
  const unknown = argv.find((word) => /^--?\w/.test(word) && ![...known, '--help'].includes(word.split('=')[0]))
  if (unknown) throw new Error(`no flag ${unknown}`)
}

function checkJson({isJson, kind, file}) {
  if (!isJson) throw new Error('not JSON')
  const source = {name: 'example', text: JSON.stringify(file)}
  const [warning] = kind === 'config' ? parseLayer(source).warnings : unknownPlanKeys(parsePlanShape(source))
  if (warning) throw new Error(warning)
}

function unknownPlanKeys(plan) {
  const inner = plan.specs.flatMap((spec) =>
    [{}, ...spec.tasks].flatMap((task) => Object.values(extraKeys({spec, task})).flat()),
  )
  const top = Object.keys(plan).filter((key) => !(key in planSchema.shape))
  return [...top, ...inner.map(([key]) => key)].map((key) => `unknown key ${key}`)
}

function linksIn(markdown) {
  return nodesIn(markdown, 'link', 'image', 'definition').filter(({url}) => !/^\w+:/.test(url))
}

function checkLink(url, page, markdown) {
  const [path, anchor] = url.split('#').map(decodeURIComponent)
  const file = join(checkout, dirname(page), path)
  if (path && !existsSync(file)) throw new Error('no such file')
  if (anchor && !anchorsIn(path ? readFileSync(file, 'utf8') : markdown).includes(anchor)) {
    throw new Error('no such heading')
  }
}

/** As GitHub makes them. */
function anchorsIn(markdown) {
  const plain = (node) => node.value ?? node.children?.map(plain).join('') ?? ''
  const slugs = nodesIn(markdown, 'heading').map((heading) =>
    plain(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length
    return earlier > 0 ? `${slug}-${earlier}` : slug
  })
}
