import {join} from 'node:path'
import Ajv from 'ajv'
import {parse} from 'jsonc-parser'
import {describe, expect, test} from 'vitest'
import {configSchema} from '../../../src/model/config'
import {planSchema} from '../../../src/model/plan'
import {configDescriptions, planDescriptions} from '../../../src/setup/schemas/descriptions'
import {configJsonSchema, planJsonSchema} from '../../../src/setup/schemas/json-schemas'
import {jsonExamplesIn, pages, textOf} from '../../support/manual'
import {configFile, planFile, plannedProject, Scratch} from '../../support/scratch'

const schemas = JSON.parse(JSON.stringify({config: configJsonSchema(), plan: planJsonSchema()}))
const ajv = new Ajv({strict: true, allowUnionTypes: true})
const faults = (schema, value) => (ajv.validate(schema, value) ? [] : ajv.errors)
const planOf = (task) => ({specs: [{id: 'cart', tasks: [{id: 'a', title: 'A', ...task}]}]})

/** As an editor does it: by following the file's own `$schema`. */
function faultsIn(project, file) {
  const content = parse(project.read(file))
  return faults(JSON.parse(project.read(join(file, '..', content.$schema))), content)
}

function keysOf(schema, prefix = '') {
  const entries = [schema.items, schema.additionalProperties].flatMap((entry) => (entry ? keysOf(entry, prefix) : []))
  const own = Object.entries(schema.properties ?? {})
  return [...entries, ...own.flatMap(([key, inner]) => [[prefix + key, inner], ...keysOf(inner, `${prefix}${key}.`)])]
}

test.each([
  ['config', configDescriptions],
  ['plan', planDescriptions],
])('src/setup/schemas/descriptions.ts describes exactly the keys of the %s', (kind, descriptions) => {
  const shown = keysOf(schemas[kind]).map(([key, {description}]) => [key, description ?? 'NO DESCRIPTION'])
  expect(Object.fromEntries(shown)).toEqual(descriptions)
})

test('defaults and choices are shown as they are typed', () => {
  expect(Object.fromEntries([...keysOf(schemas.config), ...keysOf(schemas.plan)])).toMatchObject({
    'limits.timeout': {default: '60m'},
    'limits.attemptsPerTask': {default: 3},
    tamper: {default: 'flag', enum: ['flag', 'reject', 'off']},
    'specs.tasks.status': {default: 'pending', enum: expect.arrayContaining(['completed', 'skipped'])},
  })
})

test("the manual's examples are valid", () => {
  const examples = pages.flatMap((page) => jsonExamplesIn(textOf(page)).map((example) => ({page, ...example})))
  expect(new Set(examples.map(({kind}) => kind))).toEqual(new Set(['config', 'plan']))
  for (const {page, line, kind, file} of examples) expect(faults(schemas[kind], file), `${page}:${line}`).toEqual([])
})

test.each([
  ['config', {version: 2}],
  ['config', {tamper: 'ignore'}],
  ['config', {qualityGates: 'npm test'}],
  ['config', {limits: {timeout: 60}}],
  ['config', {limits: {timeout: '60'}}],
  ['config', {limits: {attemptsPerTask: 0}}],
  ['config', {protect: ['../x']}],
  ['config', {customAgents: {mine: {args: []}}}],
  ['config', {notifications: {telegram: {events: ['done']}}}],
  ['config', {notifications: {telegram: {apiRoot: 'ftp://example.com'}}}],
  ['plan', {}],
  ['plan', {specs: [{tasks: []}]}],
  ['plan', planOf({status: 'finished'})],
  ['plan', planOf({dependsOn: 'b'})],
  ['plan', planOf({retryCount: -1})],
])('an editor marks a %s that we refuse: %j', (kind, value) => {
  expect({config: configSchema, plan: planSchema}[kind].safeParse(value).success).toBe(false)
  expect(faults(schemas[kind], value)).not.toEqual([])
})

test('a misspelt setting is marked, and a key of your own in the plan is not', () => {
  expect(faults(schemas.config, {limits: {timout: '5m'}})).toMatchObject([{params: {additionalProperty: 'timout'}}])
  expect(faults(schemas.plan, planOf({points: 3}))).toEqual([])
})

describe('init', () => {
  test('wires them up, and they stay so through plan and build without reaching a prompt', async () => {
    const project = new Scratch().gitInit().commit()
    await project.cli('init -y --gate true')
    project.write('.ralph-wiggum/specs/cart.md', '# Cart\n').write('../draft.json', planOf({id: 'cart-1'}))
    project.script({cart: {sh: `cp "$STAND_IN/draft.json" ${planFile}`}})
    for (const command of ['plan', 'task add More', 'build', 'archive', 'init -f -m opus']) {
      expect(await project.cli(command), command).toMatchObject({exitCode: 0, stderr: ''})
      for (const file of [configFile, planFile]) expect(faultsIn(project, file), command).toEqual([])
    }
    expect(project.calls()).toHaveLength(3)
    for (const {prompt} of project.calls()) expect(prompt).not.toMatch(/\$schema|schema\.json/)
    expect(project.sh('git ls-files .ralph-wiggum/schemas').split('\n')).toHaveLength(2)
    expect(project.sh(`git grep -lF '${project.root}' || true`)).toBe('')
  })

  test.each(['init -f', 'init --schemas'])('%s adds them to a 1.x project, and renews them', async (command) => {
    const config = '{\r\n\t// ours\r\n\t"config": {"agent": "claude", "qualityGates": []},\r\n\t"sessions": []\r\n}\r\n'
    const project = plannedProject().write(configFile, config)
    expect(await project.cli(command)).toMatchObject({exitCode: 0, stderr: ''})
    expect(project.read(configFile)).toBe(config.replace('\t', '\t"$schema": "./schemas/config.schema.json",\r\n\t'))
    for (const file of [configFile, planFile]) expect(faultsIn(project, file)).toEqual([])

    project.commit().write('.ralph-wiggum/schemas/config.schema.json', '{}')
    await project.cli(command)
    expect(project.sh('git status --porcelain')).toBe('')
  })

  test('--schemas leaves the templates and your own $schema alone', async () => {
    const project = plannedProject(['a'], {$schema: '../mine.json'}).write('.ralph-wiggum/GUARDRAILS.md', 'Mine')
    await project.commit().cli('init --schemas')
    expect(project.sh('git status --porcelain')).toBe(` M ${planFile}\n?? .ralph-wiggum/schemas/`)
  })

  test('--schemas writes nothing when a file cannot be read', async () => {
    const project = plannedProject().write(planFile, '{"version": 2}').commit()
    expect((await project.cli('init --schemas')).exitCode).toBe(2)
    expect(project.sh('git status --porcelain')).toBe('')
  })
})
