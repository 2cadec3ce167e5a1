import {join} from 'node:path'
import * as z from 'zod'
import {configSchema} from '../../model/config'
import {planSchema} from '../../model/plan'
import {editJson, isRecord, parseJson} from '../../project/json-file'
import {type Project, pathOf, shown} from '../../project/locate'
import {readUserFile} from '../../project/user-file'
import {writeWhole} from '../../system/files'
import {configDescriptions, type Descriptions, planDescriptions} from './descriptions'

const schemas = [
  {of: 'config', path: './schemas/config.schema.json', generate: configJsonSchema},
  {of: 'plan', path: './schemas/implementation.schema.json', generate: planJsonSchema},
] as const

/** The schemas live in the project, so that they work offline and in every clone. Returns their files. */
export function installSchemas(project: Project): string[] {
  const pointed = schemas.flatMap(({of, path}) => pointingTo(path, pathOf(project, of)) ?? [])
  const written = schemas.map(({path, generate}) => ({
    file: join(project.home, path),
    text: `${JSON.stringify(generate(), null, 2)}\n`,
  }))
  for (const {file, text} of [...written, ...pointed]) writeWhole(file, text)
  return written.map(({file}) => file)
}

/** A `$schema` of the user's own stays. */
function pointingTo(schema: string, file: string): {file: string; text: string} | undefined {
  const text = readUserFile(file) ?? ''
  const content = parseJson({name: shown(file), text})
  if (!isRecord(content) || content.$schema) return undefined
  return {file, text: editJson(text, ['$schema'], schema, {first: true})}
}

type JsonSchema = z.core.JSONSchema.BaseSchema

export function configJsonSchema(): JsonSchema {
  return {
    ...toJsonSchema('Settings of ralph-wiggum-cli', configSchema, configDescriptions),
    // What 1.x wrote. As patterns, these keys are accepted but never offered.
    patternProperties: {'^config$': {$ref: '#'}, '^(agent|model|maxIterations|createdAt|updatedAt|sessions)$': {}},
  }
}

export function planJsonSchema(): JsonSchema {
  return toJsonSchema('A plan of ralph-wiggum-cli', planSchema, planDescriptions)
}

/** Draft 7 with no formats and no extensions, which is what every editor and validator reads. */
function toJsonSchema(title: string, schema: z.ZodType, descriptions: Descriptions): JsonSchema {
  const {$schema, ...rest} = z.toJSONSchema(schema, {target: 'draft-7', io: 'input', override: forEditors})
  describe(rest, '', descriptions)
  return {$schema, title, ...rest}
}

function forEditors({zodSchema, jsonSchema}: {zodSchema: z.core.$ZodTypes; jsonSchema: JsonSchema}): void {
  const {def} = zodSchema._zod
  // A key that we would warn about.
  if (def.type === 'object' && !def.catchall) jsonSchema.additionalProperties = false
  // A status is any text on its way in, but only these are worth offering.
  if (def.type === 'pipe' && def.out instanceof z.ZodEnum) jsonSchema.enum = Object.values(def.out._zod.def.entries)
  if (jsonSchema.format === 'uri') Object.assign(jsonSchema, {format: undefined, pattern: '^https?://'})
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
}

/** The entries of a list or a record go by its own path. */
function describe(schema: JsonSchema, prefix: string, descriptions: Descriptions): void {
  for (const entry of [schema.items, schema.additionalProperties]) {
    if (isSchema(entry)) describe(entry, prefix, descriptions)
  }
  for (const [key, property] of Object.entries(schema.properties ?? {})) {
    if (!isSchema(property)) continue
    property.description = descriptions[prefix + key]
    describe(property, `${prefix}${key}.`, descriptions)
  }
}

function isSchema(value: JsonSchema['items']): value is JsonSchema {
  return typeof value === 'object' && !Array.isArray(value)
}
