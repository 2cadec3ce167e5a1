import {readFileSync} from 'node:fs'
import {join, resolve} from 'node:path'
import ts from 'typescript'
import {expect, test} from 'vitest'
import {checkout} from '../../../scripts/bundle.js'
import {nodesIn, textOf} from '../../support/manual'

/** Each text is checked as the file that its first line names. */
function typeErrors(texts: string[]) {
  const files = new Map(texts.map((text) => [join(checkout, text.match(/^\/\/ (\S+)/)[1]), text]))
  const {compilerOptions} = JSON.parse(readFileSync(join(checkout, 'tsconfig.json'), 'utf8'))
  const {options} = ts.convertCompilerOptionsFromJson(compilerOptions, checkout)
  const host = ts.createCompilerHost(options)
  host.readFile = (file) => files.get(resolve(file)) ?? ts.sys.readFile(file)
  const program = ts.createProgram([...files.keys()], options, host)
  return [...files.keys()].map((file) =>
    ts.getPreEmitDiagnostics(program, program.getSourceFile(file)).map(({messageText}) => messageText),
  )
}

test('the examples of a check, an agent, an importer, a notifier and a sandbox fit the code', () => {
  const examples = nodesIn(textOf('CONTRIBUTING.md'), 'code').flatMap(({lang, value}) => (lang === 'ts' ? value : []))
  const wrong = "// src/agents/wrong.ts\nimport type {Agent} from './agent'\nexport const wrong: Agent = {id: 'wrong'}"
  expect(typeErrors([...examples, wrong])).toEqual([[], [], [], [], [], [expect.stringContaining('is missing')]])
})
