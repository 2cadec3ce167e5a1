import {readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {parse} from 'jsonc-parser'
import {fromMarkdown} from 'mdast-util-from-markdown'
import {checkout} from '../../scripts/bundle.js'

const markdownIn = (folder: string, recursive: boolean) =>
  readdirSync(join(checkout, folder), {recursive})
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name))

/** Every page that we publish, by its path in the checkout. */
export const pages = [...markdownIn('.', false), ...markdownIn('docs', true), ...markdownIn('skills', true)]

export const textOf = (page: string) => readFileSync(join(checkout, page), 'utf8')

/** The Markdown nodes of these types, each with its line. */
export function nodesIn(markdown: string, ...types: string[]) {
  const all = (node) => [node, ...(node.children ?? []).flatMap(all)]
  return all(fromMarkdown(markdown))
    .filter(({type}) => types.includes(type))
    .map((node) => ({...node, line: node.position.start.line}))
}

/**
 * Each JSON block, and each `"key": value` in a sentence, as a whole config or plan. An object with an `id` is a spec
 * or a task. JSON of another kind has a word after its language: ```json output
 */
export function jsonExamplesIn(markdown: string) {
  return nodesIn(markdown, 'code', 'inlineCode').flatMap(({type, lang, meta, value, line}) => {
    if (type === 'code' ? !/^jsonc?$/.test(lang) || meta : !/^\{?"[^"]+": /.test(value)) return []
    const errors = []
    const json = parse(value.startsWith('"') ? `{${value}}` : value, errors, {disallowComments: lang === 'json'})
    return {line, isJson: errors.length === 0, ...asFile(json ?? {})}
  })
}

function asFile(json) {
  if (json.id) return {kind: 'plan', file: {specs: [json.tasks ? json : {id: 'spec', tasks: [json]}]}}
  return json.specs || json.archived ? {kind: 'plan', file: {specs: [], ...json}} : {kind: 'config', file: json}
}
