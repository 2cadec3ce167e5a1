import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, inject, test} from 'vitest'
import {exitCodeOf, exitCodes} from '../../../src/model/run-end'
import {configJsonSchema, planJsonSchema} from '../../../src/setup/schemas/json-schemas'
import {jsonOutputFacts} from './json-outputs'

// Each line is a fact that a user's script or file may rely on. They are worded so that a change which breaks one takes
// a line away, and any other only adds lines.
const snapshot = new URL('interface.txt', import.meta.url)
const recorded = readFileSync(snapshot, 'utf8').split(/\r?\n/).filter(Boolean)
const manifest = () => JSON.parse(readFileSync(join(inject('bin'), '../../oclif.manifest.json'), 'utf8'))

test('the public interface is as recorded', () => {
  const facts = [
    ...commandFacts(manifest().commands),
    ...Object.entries(exitCodes).map(([name, code]) => `exit code ${code} means ${name}`),
    ...Object.entries(exitCodeOf).map(([reason, code]) => `exit code ${code} ends a run with the reason ${reason}`),
    ...fileFacts(configJsonSchema(), 'config $'),
    ...fileFacts(planJsonSchema(), 'plan $'),
    ...jsonOutputFacts(),
  ]
  const [broken, added] = [missingFrom(facts, recorded), missingFrom(recorded, facts)]
  if (broken.length > 0) {
    expect.fail(
      `This change breaks the public interface. No longer true:\n${listed(broken)}\nNew:\n${listed(added)}\n` +
        'Keep the old form working. For a new major version, delete those lines from test/scenarios/release/interface.txt.',
    )
  }
  if (import.meta.env.MODE === 'record') writeFileSync(snapshot, `${[...recorded, ...added].sort().join('\n')}\n`)
  else if (added.length > 0) expect.fail(`Run \`npm run interface\` to record these additions:\n${listed(added)}`)
})

test.each([
  [(all) => delete all.stop, 'command stop exists'],
  [(all) => delete all.build.flags.once, 'command build --once is a switch'],
  [(all) => delete all.init.flags.yes.char, 'command init --yes is also -y'],
  [(all) => all.init.flags.quality.options.shift(), 'command init --quality accepts prototype'],
  [(all) => Object.assign(all.init.flags.agent, {options: ['claude']}), 'command init --agent takes a value'],
  [(all) => Object.assign(all.init.flags.gate, {multiple: false}), 'command init --gate may repeat'],
  [(all) => Object.assign(all.init.flags.agent, {required: true}), 'command init requires nothing'],
  [(all) => Object.assign(all['task:show'], {args: {}}), 'command task show argument 1 is task'],
])('a broken command is noticed: %$', (change, fact) => {
  const {commands} = manifest()
  change(commands)
  expect(missingFrom(commandFacts(commands), recorded)).toContain(fact)
})

test.each([
  [(keys) => delete keys.keepAwake, 'config $.keepAwake accepts boolean'],
  [(keys) => Object.assign(keys.projectName, {type: 'number'}), 'config $.projectName accepts string'],
  [(keys) => keys.tamper.enum.pop(), 'config $.tamper accepts "off"'],
  [(keys) => Object.assign(keys.tamper, {default: 'off'}), 'config $.tamper defaults to "flag"'],
  [(keys) => Object.assign(keys.logs, {required: ['keepRuns']}), 'config $.logs requires nothing'],
])('a broken setting is noticed: %$', (change, fact) => {
  const schema = configJsonSchema()
  change(schema.properties)
  expect(missingFrom(fileFacts(schema, 'config $'), recorded)).toContain(fact)
})

function commandFacts(commands) {
  return Object.values(commands).flatMap(({id, aliases, args, flags, strict}) => {
    const required = [...Object.values(args), ...Object.values(flags)].filter((input) => input.required)
    const facts = [
      'exists',
      `requires ${required.map(({name}) => name).join(', ') || 'nothing'}`,
      ...aliases.map((alias) => `is also ${alias}`),
      ...(strict === false ? ['takes more words'] : []),
      ...Object.values(args).flatMap((arg, index) =>
        about(`argument ${index + 1}`, [`is ${arg.name}`, ...valueFacts(arg)]),
      ),
      ...Object.values(flags).flatMap((flag) => about(`--${flag.name}`, flagFacts(flag))),
    ]
    return about(`command ${id.replaceAll(':', ' ')}`, facts)
  })
}

function flagFacts(flag) {
  return [
    ...(flag.type === 'boolean' ? ['is a switch'] : valueFacts(flag)),
    ...(flag.aliases ?? []).map((alias) => `is also --${alias}`),
    flag.char && `is also -${flag.char}`,
    flag.allowNo && `has --no-${flag.name}`,
    flag.multiple && 'may repeat',
  ]
}

function valueFacts({options, default: preset}) {
  const accepted = options?.map((option) => `accepts ${option}`) ?? ['takes a value']
  return [...accepted, preset !== undefined && `defaults to ${preset}`]
}

function fileFacts(schema, path) {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const])
  const accepted = values?.map((value) => JSON.stringify(value)) ?? [schema.type ?? []].flat()
  return [
    ...about(path, [
      ...accepted.map((what) => `accepts ${what}`),
      schema.properties && `requires ${schema.required?.join(', ') || 'nothing'}`,
      !['undefined', 'object'].includes(typeof schema.default) && `defaults to ${JSON.stringify(schema.default)}`,
    ]),
    ...(schema.anyOf ?? []).flatMap((form) => fileFacts(form, path)),
    ...(schema.items ? fileFacts(schema.items, `${path}[]`) : []),
    ...(schema.additionalProperties ? fileFacts(schema.additionalProperties, `${path}.*`) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => fileFacts(inner, `${path}.${key}`)),
  ]
}

function about(subject, facts) {
  return facts.filter(Boolean).map((fact) => `${subject} ${fact}`)
}

function missingFrom(present, wanted) {
  const known = new Set(present)
  return [...new Set(wanted)].filter((fact) => !known.has(fact))
}

function listed(facts) {
  return facts.map((fact) => `  ${fact}`).join('\n') || '  nothing'
}
