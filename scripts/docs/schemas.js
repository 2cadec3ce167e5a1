// Tables from JSON Schemas, so that a new key or event needs no edit to the manual.
import {code, table} from './markdown.js'

/** One table for the plain keys at the top, then one for each key that holds keys. */
export function configTables(schema) {
  const groups = Object.entries(schema.properties).filter(([, value]) => keysOf(value))
  const plain = Object.entries(schema.properties).filter(([, value]) => !keysOf(value))
  const sections = groups.flatMap(([key, value]) => [
    `### ${code(key)}`,
    `${prose(value.description)}.`,
    keyTable(keysBelow(key, value)),
  ])
  return ['### General', keyTable(plain), ...sections].join('\n\n')
}

export function planTables(schema) {
  const spec = schema.properties.specs.items
  const levels = [
    ['The top level', schema, 'specs'],
    ['A spec', spec, 'tasks'],
    ['A task', spec.properties.tasks.items],
  ]
  return levels
    .flatMap(([heading, {properties}, nextLevel]) => [
      `### ${heading}`,
      keyTable(
        Object.entries(properties).flatMap(([key, value]) => [
          [key, value],
          ...(key === nextLevel ? [] : keysBelow(key, value)),
        ]),
      ),
    ])
    .join('\n\n')
}

export function eventTable(schema) {
  const rows = schema.oneOf.map(({properties: {type, at, ...fields}, required}) => {
    const listed = (isRequired) =>
      Object.entries(fields)
        .filter(([name]) => required.includes(name) === isRequired)
        .map(([name, field]) => (field.enum ? `${code(name)} (${choices(field.enum)})` : code(name)))
        .join(', ')
    return [code(type.const), listed(true), listed(false)]
  })
  return table(['`type`', 'Always has', 'May have'], rows)
}

function keysOf(schema) {
  return (schema.items ?? (schema.additionalProperties || schema)).properties
}

function keysBelow(path, schema) {
  const step = schema.items ? '[]' : schema.additionalProperties?.properties ? '.ID' : ''
  return Object.entries(keysOf(schema) ?? {}).flatMap(([key, value]) => [
    [`${path}${step}.${key}`, value],
    ...keysBelow(`${path}${step}.${key}`, value),
  ])
}

function keyTable(keys) {
  const preset = (value) => (value === undefined || typeof value === 'object' ? '' : code(value))
  return table(
    ['Key', 'Value', 'Default', 'Meaning'],
    keys.map(([key, schema]) => [code(key), kindOf(schema), preset(schema.default), `${prose(schema.description)}.`]),
  )
}

function kindOf({const: only, enum: values, anyOf, items, type}) {
  if (only !== undefined) return code(only)
  if (values) return choices(values)
  if (anyOf) return anyOf.map(kindOf).join(' or ')
  if (items) return `list of ${items.enum ? choices(items.enum) : `${[items.type ?? items.anyOf[0].type].flat()[0]}s`}`
  return [type ?? 'any'].flat().join(' or ')
}

function choices(values) {
  return values.map(code).join(', ')
}

/** A description is plain text for editors, in which Markdown would take `<` for a tag. */
function prose(description) {
  return description.replaceAll('<', '\\<')
}
